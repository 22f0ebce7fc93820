#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Text;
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
                size = (uint)sizeof(GumptionOptions), folder = text.Text(folder), seed = seed, threads = (uint)threads,
            };
            ulong made;
            Check(gumption_create_world(&options, &made));
            id = made;
        }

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

        /// <summary>Changes a bound such as "steps_per_callback". Set those on loading before the first file is loaded.</summary>
        public void SetLimit(string name, ulong value)
        {
            using var turn = Enter();
            Check(gumption_set_limit(id, Text(name), value));
        }

        /// <summary>Advances the world by so many seconds. Script errors do not throw: see <see cref="TakeLogs"/>.</summary>
        public void Tick(double dt)
        {
            using var turn = Enter();
            Check(gumption_tick(id, dt));
            Interlocked.Exchange(ref sightFailure, null)?.Throw();
        }

        /// <summary>Seconds of game time so far.</summary>
        public double Time => Info().time;
        public long Ticks => (long)Info().ticks;
        public int AgentCount => (int)Info().agents;

        private GumptionInfo Info()
        {
            using var turn = Enter();
            GumptionInfo* info;
            Check(gumption_info(id, &info));
            return *info;
        }

        /// <summary>Adds or replaces a file from memory. It hides the folder's file of that path.</summary>
        public void PutFile(string path, ReadOnlySpan<byte> contents)
        {
            using var turn = Enter();
            fixed (byte* bytes = contents) Check(gumption_put_file(id, Text(path), bytes, (nuint)contents.Length));
        }

        /// <inheritdoc cref="PutFile(string, ReadOnlySpan{byte})"/>
        public void PutFile(string path, string text) => PutFile(path, Encoding.UTF8.GetBytes(text));

        /// <summary>Runs a file of the project, once, and makes known every brain that it defines or requires.</summary>
        public void LoadScript(string path)
        {
            using var turn = Enter();
            Check(gumption_load_script(id, Text(path)));
        }

        public Brain FindBrain(string name)
        {
            using var turn = Enter();
            ulong brain;
            Check(gumption_find_brain(id, Text(name), &brain));
            return new Brain(brain);
        }

        /// <summary>
        /// If a script has changed, moves the agents to the new code and says what was kept; otherwise gives null. It
        /// reads every script. After a mistake the old code runs on, and this throws once for that edit.
        /// </summary>
        public string? Reload()
        {
            using var turn = Enter();
            byte* changes;
            Check(gumption_reload(id, &changes));
            return changes == null ? null : Utf8.Decode(changes);
        }

        /// <summary>Calls a function in the table that a file returns.</summary>
        public Value Call(string path, string name, params Value[] arguments) => Call(path, name, arguments.AsSpan());

        /// <inheritdoc cref="Call(string, string, Value[])"/>
        public Value Call(string path, string name, ReadOnlySpan<Value> arguments)
        {
            using var turn = Enter();
            GumptionValue* list = scratch.Take<GumptionValue>(arguments.Length);
            for (int at = 0; at < arguments.Length; at++) list[at] = *Data(arguments[at]);
            GumptionValue result;
            return Lend(gumption_call(id, Text(path), Text(name), list, (nuint)arguments.Length, &result), &result);
        }

        /// <summary>Loads the scene that a file returns. Leave <paramref name="start"/> out when a save is to be loaded.</summary>
        public void LoadScene(string path, bool start = true)
        {
            using var turn = Enter();
            Check(gumption_load_scene(id, Text(path), start));
        }

        /// <summary>Uses one of the scene's tools on a cell.</summary>
        public void UseTool(string name, int x, int y)
        {
            using var turn = Enter();
            Check(gumption_use_tool(id, Text(name), x, y));
        }

        /// <summary>What the scene's <c>report</c> returns.</summary>
        public Value Report()
        {
            using var turn = Enter();
            GumptionValue report;
            return Lend(gumption_report(id, &report), &report);
        }
    }
}
