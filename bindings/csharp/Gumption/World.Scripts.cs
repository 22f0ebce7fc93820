#nullable enable
using System;
using System.Text;
using Gumption.Interop;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    // Files, brains, scenes and reloads.
    public sealed unsafe partial class World
    {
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

        /// <summary>The known brain of this name.</summary>
        public Brain FindBrain(string name)
        {
            using var turn = Enter();
            ulong brain;
            return new Brain(Checked(gumption_find_brain(id, Text(name), &brain), &brain));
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
