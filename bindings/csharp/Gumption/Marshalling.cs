#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Gumption
{
    internal static unsafe class Utf8
    {
        /// <summary>It throws at half a surrogate pair, where the usual one would write a question mark.</summary>
        public static readonly Encoding Strict = new UTF8Encoding(false, true);

        public static ReadOnlySpan<byte> Bytes(byte* text)
        {
            int length = 0;
            while (text[length] != 0) length++;
            return new ReadOnlySpan<byte>(text, length);
        }

        public static string Decode(byte* text) => Encoding.UTF8.GetString(Bytes(text));
    }

    /// <summary>Gives the same string for the same bytes, so that names which come every frame make no garbage.</summary>
    internal sealed class StringCache
    {
        private const int MostStrings = 4096;
        private const int LongestString = 128;

        private readonly Dictionary<ulong, (byte[] Bytes, string Text)> known = new();

        public string Get(ReadOnlySpan<byte> bytes)
        {
            if (bytes.Length > LongestString) return Encoding.UTF8.GetString(bytes);
            ulong hash = 0xCBF29CE484222325; // FNV-1a
            foreach (byte one in bytes) hash = unchecked((hash ^ one) * 0x100000001B3);
            if (known.TryGetValue(hash, out var found) && bytes.SequenceEqual(found.Bytes)) return found.Text;
            if (known.Count >= MostStrings) known.Clear();
            return (known[hash] = (bytes.ToArray(), Encoding.UTF8.GetString(bytes))).Text;
        }
    }

    /// <summary>The memory that one native function lends. Values that point into it remember the term.</summary>
    internal sealed class Lease
    {
        public Lease(StringCache strings) => Strings = strings;

        public StringCache Strings { get; }
        public long Term { get; private set; }

        public Lease Renew()
        {
            Term++;
            return this;
        }
    }

    /// <summary>Native memory for the arguments of one call. It keeps its room for the next.</summary>
    internal sealed unsafe class Scratch : IDisposable
    {
        private readonly List<IntPtr> outgrown = new();
        private IntPtr block;
        private long size, used;

        public void Reset()
        {
            foreach (IntPtr old in outgrown) Marshal.FreeHGlobal(old);
            outgrown.Clear();
            used = 0;
        }

        public T* Take<T>(int count) where T : unmanaged
        {
            long wanted = ((long)count * sizeof(T) + 7) & ~7L;
            if (used + wanted > size)
            {
                long grown = Math.Max(1024, 2 * (size + wanted));
                IntPtr fresh = Marshal.AllocHGlobal((IntPtr)grown);
                outgrown.Add(block);
                (block, size, used) = (fresh, grown, 0);
            }
            used += wanted;
            return (T*)((byte*)block + used - wanted);
        }

        public byte* Bytes(string text, out int length)
        {
            length = Utf8.Strict.GetByteCount(text);
            byte* bytes = Take<byte>(length + 1);
            Utf8.Strict.GetBytes(text, new Span<byte>(bytes, length));
            bytes[length] = 0;
            return bytes;
        }

        /// <summary>Null stays null, for the library to take or refuse.</summary>
        public byte* Text(string? text)
        {
            if (text == null) return null;
            if (text.Contains('\0')) throw new ArgumentException("A name or path cannot hold a zero character.");
            return Bytes(text, out _);
        }

        public void Dispose()
        {
            Reset();
            Marshal.FreeHGlobal(block);
            (block, size) = (IntPtr.Zero, 0);
        }
    }
}
