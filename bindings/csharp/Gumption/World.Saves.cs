#nullable enable
using System;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    /// <summary>What a load or a restore does about the actions that the game is carrying out.</summary>
    public enum Tickets : uint
    {
        /// <summary>The open ones are cancelled, and the saved ones are started anew.</summary>
        Restart = GUMPTION_TICKETS_RESTART,
        /// <summary>No commands are given, for the game restores its own side, as in rollback.</summary>
        Keep = GUMPTION_TICKETS_KEEP,
    }

    // Hashes, snapshots, saves and recordings.
    public sealed unsafe partial class World
    {
        /// <summary>A hash of all running state. It is the same in every host for the same inputs.</summary>
        public ulong Hash()
        {
            using var turn = Enter();
            ulong hash;
            return Checked(gumption_hash(id, &hash), &hash);
        }

        /// <summary>Copies the running state within native memory, for rollback.</summary>
        public Snapshot CreateSnapshot()
        {
            using var turn = Enter();
            ulong snapshot;
            return new Snapshot(Checked(gumption_create_snapshot(id, &snapshot), &snapshot));
        }

        /// <summary>Goes back to a snapshot, keeping the present code. It can be used again.</summary>
        public void Restore(Snapshot snapshot, Tickets tickets)
        {
            using var turn = Enter();
            Check(gumption_restore(id, snapshot.Id, (uint)tickets));
        }

        /// <summary>Frees a snapshot.</summary>
        public void DestroySnapshot(Snapshot snapshot)
        {
            using var turn = Enter();
            Check(gumption_destroy_snapshot(id, snapshot.Id));
        }

        private static byte[] CopyOut(uint status, byte** bytes, nuint* length)
        {
            Check(status);
            return new ReadOnlySpan<byte>(*bytes, checked((int)*length)).ToArray();
        }

        /// <summary>The running state as bytes for a save file.</summary>
        public byte[] Save()
        {
            using var turn = Enter();
            byte* bytes;
            nuint length;
            return CopyOut(gumption_save(id, &bytes, &length), &bytes, &length);
        }

        /// <summary>Replaces the running state with a save, whose scripts must have been loaded, and says what did not fit them.</summary>
        public string Load(ReadOnlySpan<byte> save, Tickets tickets = Tickets.Restart)
        {
            using var turn = Enter();
            byte* changes;
            fixed (byte* bytes = save) Check(gumption_load(id, bytes, (nuint)save.Length, (uint)tickets, &changes));
            return Utf8.Decode(changes);
        }

        /// <summary>One agent's state, to park it or to move it to another world.</summary>
        public byte[] SaveAgent(Agent agent)
        {
            using var turn = Enter();
            byte* bytes;
            nuint length;
            return CopyOut(gumption_save_agent(id, agent.Id, &bytes, &length), &bytes, &length);
        }

        /// <summary>Makes an agent, with a new handle, from what <see cref="SaveAgent"/> gave.</summary>
        public Agent LoadAgent(ReadOnlySpan<byte> save)
        {
            using var turn = Enter();
            ulong agent;
            fixed (byte* bytes = save) return new Agent(Checked(gumption_load_agent(id, bytes, (nuint)save.Length, &agent), &agent));
        }

        /// <summary>Begins to record every input to a file for <c>gumption replay</c>. It grows with each tick, so it outlasts a crash.</summary>
        public void RecordTo(string path)
        {
            using var turn = Enter();
            Check(gumption_record_to(id, Text(path)));
        }

        /// <summary>Begins to record every input in memory.</summary>
        public void StartRecording()
        {
            using var turn = Enter();
            Check(gumption_start_recording(id));
        }

        /// <summary>Ends the recording, if there is one, and frees it. It throws if a part of it could not be written.</summary>
        public void StopRecording()
        {
            using var turn = Enter();
            Check(gumption_stop_recording(id));
        }

        /// <summary>The recording in memory so far, as a file for <c>gumption replay</c>.</summary>
        public byte[] Recording()
        {
            using var turn = Enter();
            byte* bytes;
            nuint length;
            return CopyOut(gumption_recording(id, &bytes, &length), &bytes, &length);
        }
    }
}
