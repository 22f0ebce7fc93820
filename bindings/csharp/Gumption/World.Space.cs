#nullable enable
using System;
using System.Numerics;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Gumption.Interop;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    /// <summary>A copy of the map that bodies walk on. The next call of <see cref="World.Grid"/> overwrites its cells.</summary>
    public readonly ref struct GridView
    {
        /// <summary>The number of columns.</summary>
        public int Width { get; }
        /// <summary>The number of rows.</summary>
        public int Height { get; }
        /// <summary>4 or 8.</summary>
        public int Moves { get; }
        /// <summary>Row by row: 0 for a wall, or else what entering the cell costs a path.</summary>
        public ReadOnlySpan<byte> Cells { get; }

        internal GridView(in GumptionGrid raw, ReadOnlySpan<byte> cells)
        {
            (Width, Height, Moves) = ((int)raw.width, (int)raw.height, (int)raw.moves);
            Cells = cells;
        }
    }

    /// <summary>A line along which something would be seen or heard.</summary>
    public readonly struct Sightline
    {
        /// <summary>None if a scene asks.</summary>
        public Agent Observer { get; }
        /// <summary>The body at its end, if any.</summary>
        public Agent Target { get; }
        /// <summary>Where it begins.</summary>
        public Vector3 From { get; }
        /// <summary>Where it ends.</summary>
        public Vector3 To { get; }

        internal Sightline(in GumptionSightline raw)
        {
            (Observer, Target) = (new Agent(raw.observer), new Agent(raw.target));
            (From, To) = (Value.Vector(raw.from), Value.Vector(raw.to));
        }
    }

    // The grid, bodies and senses.
    public sealed unsafe partial class World
    {
        private static readonly gumption_set_line_of_sight_function_delegate SightEntry = AnswerSight;

        private byte[] cells = Array.Empty<byte>();
        private Vector3[] steps = Array.Empty<Vector3>();
        private Agent[] near = Array.Empty<Agent>();
        private GCHandle self;
        private Func<Sightline, bool>? isClear;
        private ExceptionDispatchInfo? sightFailure;

        /// <summary>Gives the world a grid, with cells as in <see cref="GridView"/>, or none for open ground. 0 by 0 takes it away.</summary>
        public void SetGrid(int width, int height, int moves = 8, ReadOnlySpan<byte> cells = default)
        {
            if (!cells.IsEmpty && cells.Length != (long)width * height)
            {
                throw new ArgumentException($"A grid of {width} by {height} does not have {cells.Length} cells.");
            }
            using var turn = Enter();
            fixed (byte* given = cells) Check(gumption_set_grid(id, (uint)width, (uint)height, (uint)moves, given));
        }

        /// <summary>Makes a cell a wall with 0, or else open at that cost.</summary>
        public void SetCell(int x, int y, byte cost)
        {
            using var turn = Enter();
            Check(gumption_set_cell(id, x, y, cost));
        }

        /// <summary>The grid, which is 0 by 0 if there is none.</summary>
        public GridView Grid()
        {
            using var turn = Enter();
            GumptionGrid* grid;
            Check(gumption_grid(id, &grid));
            return grid == null ? default : new GridView(*grid, Keep(ref cells, grid->cells, grid->width * grid->height));
        }

        /// <summary>With true, moves and turns reach the game as commands even if there is a grid.</summary>
        public void SetGameMovement(bool byGame)
        {
            using var turn = Enter();
            Check(gumption_set_game_movement(id, byGame));
        }

        /// <summary>
        /// Has the game say whether lines are clear; null goes back to the grid's walls. If the function throws, the
        /// line is not clear, and <see cref="Tick"/> throws the exception once the tick is complete.
        /// </summary>
        public void SetLineOfSight(Func<Sightline, bool>? isClear)
        {
            using var turn = Enter();
            if (!self.IsAllocated) self = GCHandle.Alloc(this);
            Check(gumption_set_line_of_sight(id, isClear == null ? null! : SightEntry, (void*)GCHandle.ToIntPtr(self)));
            // A save that is loaded later may turn the game's sight on again.
            this.isClear = isClear ?? this.isClear;
        }

        [MonoPInvokeCallback(typeof(gumption_set_line_of_sight_function_delegate))]
        private static int AnswerSight(void* user, GumptionSightline* line)
        {
            var world = (World)GCHandle.FromIntPtr((IntPtr)user).Target!;
            try
            {
                return world.isClear!(new Sightline(*line)) ? 1 : 0;
            }
            catch (Exception error)
            {
                world.sightFailure ??= ExceptionDispatchInfo.Capture(error);
                return 0;
            }
        }

        /// <summary>The centres of the cells, or a mesh's corners, that the agent has still to walk to. The next call overwrites the span.</summary>
        public ReadOnlySpan<Vector3> Path(Agent agent)
        {
            using var turn = Enter();
            GumptionVector* path;
            nuint count;
            Check(gumption_path(id, agent.Id, &path, &count));
            return Keep(ref steps, path, count);
        }

        /// <summary>The bodies within so many cells, nearest first. The next call overwrites the span.</summary>
        public ReadOnlySpan<Agent> Nearby(Vector3 position, double radius, string? tag = null) =>
            Nearby(position, radius, MemoryMarshal.CreateReadOnlySpan<string>(ref tag!, tag == null ? 0 : 1));

        /// <summary>Likewise, those that have one of the tags.</summary>
        public ReadOnlySpan<Agent> Nearby(Vector3 position, double radius, ReadOnlySpan<string> tags)
        {
            using var turn = Enter();
            var names = (byte**)scratch.Take<IntPtr>(tags.Length);
            for (int at = 0; at < tags.Length; at++) names[at] = Text(tags[at]);
            GumptionVector around = Value.Raw(position);
            ulong* agents;
            nuint count;
            Check(gumption_nearby(id, &around, radius, names, (nuint)tags.Length, &agents, &count));
            return Keep(ref near, agents, count);
        }

        /// <summary>Sends a message to each body within so many cells whose brain listens.</summary>
        public void BroadcastWithin(Vector3 position, double radius, string name, Value data = default)
        {
            using var turn = Enter();
            GumptionVector around = Value.Raw(position);
            Check(gumption_broadcast_within(id, &around, radius, Text(name), Data(data)));
        }

        /// <summary>Makes a sound that carries <paramref name="loudness"/> cells across open ground.</summary>
        public void Noise(Vector3 position, double loudness, string name)
        {
            using var turn = Enter();
            GumptionVector at = Value.Raw(position);
            Check(gumption_noise(id, &at, loudness, Text(name)));
        }
    }
}
