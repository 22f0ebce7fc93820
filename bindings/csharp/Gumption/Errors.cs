#nullable enable
using System;
using Gumption.Interop;

namespace Gumption
{
    /// <summary>What went wrong, broadly. Later releases may add more.</summary>
    public enum ErrorKind : uint
    {
        /// <summary>An argument is null, has the wrong type or is out of range.</summary>
        InvalidValue = Native.GUMPTION_ERROR_INVALID_VALUE,
        /// <summary>A brain, key or snapshot is not one of this world, or was destroyed.</summary>
        BadHandle = Native.GUMPTION_ERROR_BAD_HANDLE,
        /// <summary>The agent is gone.</summary>
        NoSuchAgent = Native.GUMPTION_ERROR_NO_SUCH_AGENT,
        /// <summary>No key, brain, behaviour, limit or function has that name.</summary>
        UnknownName = Native.GUMPTION_ERROR_UNKNOWN_NAME,
        /// <summary>A script has mistakes, or failed while it was loaded or called.</summary>
        Script = Native.GUMPTION_ERROR_SCRIPT,
        /// <summary>A file or folder could not be read.</summary>
        File = Native.GUMPTION_ERROR_FILE,
        /// <summary>A limit was reached.</summary>
        Limit = Native.GUMPTION_ERROR_LIMIT,
        /// <summary>A save is damaged, or comes from a newer release.</summary>
        Format = Native.GUMPTION_ERROR_FORMAT,
        /// <summary>The call came from a callback or a second thread, during another on this world.</summary>
        Busy = Native.GUMPTION_ERROR_BUSY,
        /// <summary>This build of the native library cannot do that.</summary>
        Unsupported = Native.GUMPTION_ERROR_UNSUPPORTED,
        /// <summary>A fault in the library. The world can only be disposed of.</summary>
        Internal = Native.GUMPTION_ERROR_INTERNAL,
        /// <summary>The inspector's server could not start.</summary>
        Inspector = Native.GUMPTION_ERROR_INSPECTOR,
    }

    /// <summary>A call that the library refused.</summary>
    public sealed class GumptionException : Exception
    {
        internal GumptionException(ErrorKind kind, string message) : base(message) => Kind = kind;

        /// <summary>What went wrong, broadly.</summary>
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
