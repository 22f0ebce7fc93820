#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;
using Gumption.Interop;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    /// <summary>The axis that points away from the ground.</summary>
    public enum Up
    {
        /// <summary>As in Unity and Godot.</summary>
        Y,

        /// <summary>As in a 2D game. A world begins with this one.</summary>
        Z,
    }

    /// <summary>A part of a mesh that has a cost, and that can be closed.</summary>
    public sealed class MeshArea
    {
        /// <summary>By which <see cref="World.SetArea"/> changes it.</summary>
        public string Name { get; set; } = "";

        /// <summary>Opposite corners of the box that holds it. Without one, it is the faces that have its number.</summary>
        public (Vector3, Vector3) Box { get; set; }

        /// <summary>What a path pays for each unit of length in it.</summary>
        public byte Cost { get; set; } = 1;

        /// <summary>Whether it begins as a wall.</summary>
        public bool IsClosed { get; set; }

        /// <summary>Whether sight and sound pass through it while it is closed.</summary>
        public bool IsSeeThrough { get; set; }
    }

    /// <summary>A way between two points that is not walked, such as a jump or a ladder.</summary>
    public sealed class MeshLink
    {
        /// <summary>Only bodies that have it among their <c>links</c> take it. With null, all do.</summary>
        public string? Name { get; set; }

        /// <summary>Where it begins.</summary>
        public Vector3 From { get; set; }

        /// <summary>Where it ends.</summary>
        public Vector3 To { get; set; }

        /// <summary>What a path pays for each unit of its length.</summary>
        public byte Cost { get; set; } = 1;

        /// <summary>Whether it cannot be taken from its end.</summary>
        public bool IsOneWay { get; set; }
    }

    /// <summary>Whom a mesh is for, and what it has besides its ground. A number that is left at 0 has its default.</summary>
    public sealed class MeshOptions
    {
        /// <summary>The geometry's axis, which the world then has too.</summary>
        public Up Up { get; set; }

        /// <summary>Whether the faces are convex polygons that the engine has baked.</summary>
        public bool IsBaked { get; set; }

        /// <summary>Of the bodies that it is for; by default 0.5.</summary>
        public float Radius { get; set; }

        /// <summary>The headroom that they need; by default 2.</summary>
        public float Height { get; set; }

        /// <summary>The highest step; by default 0.4.</summary>
        public float Climb { get; set; }

        /// <summary>The steepest slope in radians; by default a quarter of pi.</summary>
        public float Slope { get; set; }

        /// <summary>The width of the baker's cells; by default a third of the radius.</summary>
        public float Cell { get; set; }

        /// <summary>They are numbered from 1.</summary>
        public List<MeshArea> Areas { get; } = new();

        /// <summary>Its links.</summary>
        public List<MeshLink> Links { get; } = new();
    }

    // Navigation meshes, and the axis that points up.
    public sealed unsafe partial class World
    {
        /// <summary>
        /// Gives the world a navigation mesh in place of any grid or mesh. The faces are triangles, unless
        /// <paramref name="faceSizes"/> says how many indices each has. <paramref name="faceAreas"/> may give each
        /// face 0 or the number of its area.
        /// </summary>
        public void SetMesh(
            ReadOnlySpan<Vector3> vertices,
            ReadOnlySpan<int> indices,
            MeshOptions? options = null,
            ReadOnlySpan<int> faceSizes = default,
            ReadOnlySpan<byte> faceAreas = default)
        {
            if (!faceSizes.IsEmpty && !faceAreas.IsEmpty && faceSizes.Length != faceAreas.Length)
            {
                throw new ArgumentException($"There are {faceSizes.Length} faces, but areas for {faceAreas.Length}.");
            }
            options ??= new MeshOptions();
            using var turn = Enter();
            fixed (Vector3* points = vertices)
            fixed (int* corners = indices, sizes = faceSizes)
            fixed (byte* numbers = faceAreas)
            {
                var mesh = new GumptionMesh
                {
                    size = (uint)sizeof(GumptionMesh),
                    up = (uint)options.Up,
                    vertices = (GumptionVector*)points,
                    vertex_count = (nuint)vertices.Length,
                    indices = (uint*)corners,
                    index_count = (nuint)indices.Length,
                    face_sizes = (uint*)sizes,
                    face_areas = numbers,
                    face_count = (nuint)Math.Max(faceSizes.Length, faceAreas.Length),
                    areas = Raw(options.Areas),
                    area_count = (nuint)options.Areas.Count,
                    links = Raw(options.Links),
                    link_count = (nuint)options.Links.Count,
                    is_baked = Flag(options.IsBaked),
                    radius = options.Radius,
                    height = options.Height,
                    climb = options.Climb,
                    slope = options.Slope,
                    cell = options.Cell,
                };
                Check(gumption_set_mesh(id, &mesh));
            }
        }

        private static byte Flag(bool flag) => flag ? (byte)1 : (byte)0;

        private GumptionArea* Raw(List<MeshArea> areas)
        {
            GumptionArea* raw = scratch.Take<GumptionArea>(areas.Count);
            for (int at = 0; at < areas.Count; at++)
            {
                MeshArea area = areas[at];
                raw[at] = new GumptionArea
                {
                    name = Text(area.Name),
                    low = Value.Raw(area.Box.Item1),
                    high = Value.Raw(area.Box.Item2),
                    cost = area.Cost,
                    is_closed = Flag(area.IsClosed),
                    is_see_through = Flag(area.IsSeeThrough),
                };
            }
            return raw;
        }

        private GumptionLink* Raw(List<MeshLink> links)
        {
            GumptionLink* raw = scratch.Take<GumptionLink>(links.Count);
            for (int at = 0; at < links.Count; at++)
            {
                MeshLink link = links[at];
                raw[at] = new GumptionLink
                {
                    name = Text(link.Name),
                    from = Value.Raw(link.From),
                    to = Value.Raw(link.To),
                    cost = link.Cost,
                    is_one_way = Flag(link.IsOneWay),
                };
            }
            return raw;
        }

        /// <summary>Closes an area of the mesh with 0, or else opens it at that cost.</summary>
        public void SetArea(string name, byte cost)
        {
            using var turn = Enter();
            Check(gumption_set_area(id, Text(name), cost));
        }

        /// <summary>Says which axis points up. With Y, a grid's rows run along Z.</summary>
        public void SetUp(Up up)
        {
            using var turn = Enter();
            Check(gumption_set_up(id, (uint)up));
        }

        /// <summary>The place as it is on open ground, at the floor's height and clear of walls; null in a wall.</summary>
        public Vector3? Locate(Vector3 position)
        {
            using var turn = Enter();
            GumptionVector given = Value.Raw(position), located;
            bool isOpen;
            Check(gumption_locate(id, &given, &located, &isOpen));
            return isOpen ? Value.Vector(located) : (Vector3?)null;
        }

        /// <summary>Uses a tool of the scene on any place, such as one on an upper floor.</summary>
        public void UseTool(string name, Vector3 place)
        {
            using var turn = Enter();
            GumptionVector at = Value.Raw(place);
            Check(gumption_use_tool_at(id, Text(name), &at));
        }
    }
}
