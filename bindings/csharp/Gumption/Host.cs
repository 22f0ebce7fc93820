#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Gumption.Interop;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    /// <summary>A function of the game. An exception becomes a script error in the caller.</summary>
    public delegate Value HostFunction(HostCall call);

    /// <summary>One call of a host function. Its tables end when the function returns.</summary>
    public readonly ref struct HostCall
    {
        private readonly ReadOnlySpan<GumptionValue> arguments;
        private readonly Lease lease;

        internal unsafe HostCall(GumptionHostCall* raw, Lease lease)
        {
            Agent = new Agent(raw->agent);
            arguments = new ReadOnlySpan<GumptionValue>(raw->arguments, (int)raw->count);
            this.lease = lease;
        }

        /// <summary>The agent whose script calls, or none for a scene.</summary>
        public Agent Agent { get; }
        /// <summary>How many arguments the script passed.</summary>
        public int Count => arguments.Length;
        /// <summary>An argument, counted from 0. Past the last it is nil.</summary>
        public Value this[int index] => index < Count ? new Value(arguments[index], lease) : default;
    }

    /// <summary>Ahead-of-time compilers, such as IL2CPP, know this attribute by its name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    /// <summary>A registered name. The library calls one static method, which finds this again by its handle.</summary>
    internal sealed unsafe class Host : IDisposable
    {
        /// <summary>Static, so that it lives for as long as the library may call it.</summary>
        public static readonly gumption_register_function_delegate Entry = Answer;

        private readonly Scratch scratch = new();
        private readonly Lease lease;
        private GCHandle handle;

        public Host(HostFunction function, StringCache strings)
        {
            (Function, lease) = (function, new Lease(strings));
            handle = GCHandle.Alloc(this);
        }

        public HostFunction Function { get; }
        public void* User => (void*)GCHandle.ToIntPtr(handle);

        [MonoPInvokeCallback(typeof(gumption_register_function_delegate))]
        private static void Answer(void* user, GumptionHostCall* call)
        {
            var host = (Host)GCHandle.FromIntPtr((IntPtr)user).Target!;
            try
            {
                host.scratch.Reset();
                // The library makes a result that it refuses a script error, so the status can go unread.
                _ = gumption_return(call, host.Function(new HostCall(call, host.lease)).Write(host.scratch));
            }
            catch (Exception error)
            {
                string message = $"{error.GetType().Name}: {error.Message}".Replace('\0', ' ');
                fixed (byte* text = System.Text.Encoding.UTF8.GetBytes(message + "\0")) _ = gumption_raise(call, text);
            }
            finally
            {
                host.lease.Renew();
            }
        }

        public void Dispose()
        {
            handle.Free();
            scratch.Dispose();
        }
    }

    public sealed unsafe partial class World
    {
        private readonly Dictionary<string, Host> hosts = new();

        /// <summary>Lets scripts call <c>host.name(...)</c>. The function runs on the calling thread and cannot use this world.</summary>
        public void Register(string name, HostFunction function)
        {
            using var turn = Enter();
            byte* text = Text(name ?? throw new ArgumentNullException(nameof(name)));
            var host = new Host(function ?? throw new ArgumentNullException(nameof(function)), strings);
            uint status = gumption_register(id, text, Host.Entry, host.User);
            if (status != GUMPTION_OK) host.Dispose();
            Check(status);
            if (hosts.TryGetValue(name, out Host? replaced)) replaced.Dispose();
            hosts[name] = host;
        }
    }
}
