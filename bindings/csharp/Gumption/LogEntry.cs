#nullable enable
using Gumption.Interop;

namespace Gumption
{
    /// <summary>How serious a log entry is. Later releases may add levels.</summary>
    public enum LogLevel : uint
    {
        /// <summary>A line from <c>self:log</c> or <c>print</c>.</summary>
        Info = Native.GUMPTION_LOG_INFO,
        /// <summary>The code runs, but probably not as meant.</summary>
        Warning = Native.GUMPTION_LOG_WARNING,
        /// <summary>A script error, which failed one behaviour.</summary>
        Error = Native.GUMPTION_LOG_ERROR,
    }

    /// <summary>A log line, or all the warnings or errors of one place.</summary>
    public sealed class LogEntry
    {
        internal unsafe LogEntry(GumptionLog* raw)
        {
            (Level, Agent, Count) = ((LogLevel)raw->level, new Agent(raw->agent), (long)raw->count);
            (Text, File, Line) = (Utf8.Decode(raw->text), Utf8.Decode(raw->file), (int)raw->line);
        }

        /// <summary>How serious it is.</summary>
        public LogLevel Level { get; }
        /// <summary>The first agent that it came from, if any.</summary>
        public Agent Agent { get; }
        /// <summary>How many times it happened.</summary>
        public long Count { get; }
        /// <summary>Ready to print: a warning or an error has its place and an excerpt.</summary>
        public string Text { get; }
        /// <summary>Empty if it has no place.</summary>
        public string File { get; }
        /// <summary>From 1, or 0 if it has no place.</summary>
        public int Line { get; }

        /// <inheritdoc/>
        public override string ToString() => Text;
    }
}
