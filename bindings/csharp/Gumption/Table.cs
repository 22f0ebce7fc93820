#nullable enable
using System.Collections;
using System.Collections.Generic;

namespace Gumption
{
    /// <summary>
    /// A table to hand to the library: <c>new Table { "first", "second", { "damage", 3 } }</c>.
    /// Keep one and set its fields anew to send without making garbage.
    /// </summary>
    public sealed class Table : IEnumerable<KeyValuePair<Value, Value>>
    {
        private int items;

        internal List<KeyValuePair<Value, Value>> Entries { get; } = new();

        /// <summary>The value under a key, or nil. List items are under 1, 2, 3 and so on.</summary>
        public Value this[Value key]
        {
            get => IndexOf(key) is var at && at >= 0 ? Entries[at].Value : default;
            set
            {
                var entry = new KeyValuePair<Value, Value>(key.Copy(), value);
                if (IndexOf(key) is var at && at >= 0) Entries[at] = entry;
                else Entries.Add(entry);
                // So that Add goes on after items that were set by their position.
                if (key.IsSameKey(items + 1)) items++;
            }
        }

        /// <summary>Appends a list item.</summary>
        public void Add(Value item) => Entries.Add(new KeyValuePair<Value, Value>(++items, item));

        /// <summary>Sets a key.</summary>
        public void Add(Value key, Value value) => this[key] = value;

        /// <summary>Empties the table, which keeps its room.</summary>
        public void Clear()
        {
            Entries.Clear();
            items = 0;
        }

        private int IndexOf(in Value key)
        {
            int at = Entries.Count - 1;
            while (at >= 0 && !Entries[at].Key.IsSameKey(key)) at--;
            return at;
        }

        /// <summary>The keys and values, in the order that they were added.</summary>
        public IEnumerator<KeyValuePair<Value, Value>> GetEnumerator() => Entries.GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
