#nullable enable
using System;
using Gumption.Interop;

namespace Gumption
{
    /// <summary>What went wrong, broadly. Later releases may add more.</summary>
    public enum ErrorKind : uint
    {
        Invalid = Native.GUMPTION_INVALID,
        BadHandle = Native.GUMPTION_BAD_HANDLE,
        NoSuchAgent = Native.GUMPTION_NO_SUCH_AGENT,
        UnknownName = Native.GUMPTION_UNKNOWN_NAME,
        Script = Native.GUMPTION_SCRIPT,
        IO = Native.GUMPTION_IO,
        Limit = Native.GUMPTION_LIMIT,
        Format = Native.GUMPTION_FORMAT,
        Busy = Native.GUMPTION_BUSY,
        Unsupported = Native.GUMPTION_UNSUPPORTED,
        Internal = Native.GUMPTION_INTERNAL,
    }

    /// <summary>A call that the library refused.</summary>
    public sealed class GumptionException : Exception
    {
        internal GumptionException(ErrorKind kind, string message) : base(message) => Kind = kind;

        public ErrorKind Kind { get; }

        internal static unsafe void Check(uint status)
        {
            if (status != Native.GUMPTION_OK)
            {
                throw new GumptionException((ErrorKind)status, Utf8.Decode(Native.gumption_last_error()));
            }
        }
    }
}
