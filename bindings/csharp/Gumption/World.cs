#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;
using Gumption.Interop;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    /// <summary>
    /// A project's scripts, its agents and all their running state. Dispose of it, or its native memory stays. One
    /// thread at a time may use it and the tables that it gave. A refused call throws <see cref="GumptionException"/>.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        private readonly Scratch scratch = new();
        private readonly StringCache strings = new();
        private readonly Dictionary<string, Lease> leases = new();
        private ulong id;
        private int isBusy;

        /// <summary>Makes an empty world.</summary>
        /// <param name="folder">The project's folder. Without one there are only files from <c>PutFile</c>.</param>
        /// <param name="seed">Sets every agent's random stream.</param>
        /// <param name="threads">For a tick, the caller's included. The results are the same with any number.</param>
        public World(string? folder = null, ulong seed = 0, int threads = 1)
        {
            if (gumption_version() / 1000 < GUMPTION_VERSION / 1000)
            {
                throw new GumptionException(ErrorKind.Unsupported, "the native library is older than this wrapper");
            }
            using var text = new Scratch();
            var options = new GumptionOptions
            {
                size = (uint)sizeof(GumptionOptions),
                folder = text.Text(folder),
                seed = seed,
                threads = (uint)threads,
            };
            ulong made;
            Check(gumption_create_world(&options, &made));
            id = made;
        }

        /// <summary>Frees the world and ends all its views. No behaviour is run.</summary>
        public void Dispose()
        {
            if (id == 0) return;
            using var turn = Enter();
            foreach (Lease lease in leases.Values) lease.Renew();
            uint status = gumption_destroy_world(id);
            id = 0;
            scratch.Dispose();
            foreach (Host host in hosts.Values) host.Dispose();
            if (self.IsAllocated) self.Free();
            Check(status);
        }

        /// <summary>Has the world and its scratch memory to itself until it is disposed.</summary>
        private readonly ref struct Turn
        {
            private readonly World world;

            public Turn(World world) => this.world = world;

            public void Dispose() => Volatile.Write(ref world.isBusy, 0);
        }

        private Turn Enter()
        {
            if (Interlocked.Exchange(ref isBusy, 1) != 0)
            {
                throw new GumptionException(ErrorKind.Busy,
                    "the world is in the middle of another call; a host function or a second thread cannot use it");
            }
            var turn = new Turn(this);
            if (id == 0)
            {
                turn.Dispose();
                throw new ObjectDisposedException(nameof(World));
            }
            scratch.Reset();
            return turn;
        }

        private byte* Text(string? text) => scratch.Text(text);
        private GumptionValue* Data(in Value value) => value.Write(scratch);

        /// <summary>Ends the views that the caller gave before. No two methods may share a lending native function.</summary>
        private Lease Renew([CallerMemberName] string method = "")
        {
            if (!leases.TryGetValue(method, out Lease? lease)) leases[method] = lease = new Lease(strings);
            return lease.Renew();
        }

        private Value Lend(uint status, GumptionValue* value, [CallerMemberName] string method = "")
        {
            Check(status);
            return new Value(*value, Renew(method));
        }

        private static T Checked<T>(uint status, T* result) where T : unmanaged
        {
            Check(status);
            return *result;
        }

        /// <summary>Copies a lent list to an array that is used again, so that no span can point at freed memory.</summary>
        private static Span<T> Keep<T>(ref T[] kept, void* lent, nuint count) where T : unmanaged
        {
            Span<T> room = Room(ref kept, count);
            new ReadOnlySpan<T>(lent, room.Length).CopyTo(room);
            return room;
        }

        private static Span<T> Room<T>(ref T[] kept, nuint count)
        {
            if (kept.Length < (int)count) kept = new T[2 * (int)count];
            return kept.AsSpan(0, (int)count);
        }

        /// <summary>Changes a bound such as "steps_per_callback". Set those on loading before the first file is loaded.</summary>
        public void SetLimit(string name, ulong value)
        {
            using var turn = Enter();
            Check(gumption_set_limit(id, Text(name), value));
        }

        /// <summary>Advances the world by so many seconds. Script errors do not throw: see <see cref="DrainLogs"/>.</summary>
        public void Tick(double dt)
        {
            using var turn = Enter();
            Check(gumption_tick(id, dt));
            Interlocked.Exchange(ref sightFailure, null)?.Throw();
        }

        /// <summary>Seconds of game time so far.</summary>
        public double Time => Info().time;
        /// <summary>Ticks so far.</summary>
        public long Ticks => (long)Info().ticks;
        /// <summary>How many agents exist.</summary>
        public int AgentCount => (int)Info().agents;

        private GumptionInfo Info()
        {
            using var turn = Enter();
            GumptionInfo* info;
            Check(gumption_info(id, &info));
            return *info;
        }
    }
}
