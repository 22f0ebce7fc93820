#nullable enable
using Gumption.Interop;
using static Gumption.GumptionException;
using static Gumption.Interop.Native;

namespace Gumption
{
    // The inspector.
    public sealed unsafe partial class World
    {
        /// <summary>Starts a web server that shows the world, and gives the page's address.</summary>
        /// <param name="port">0 means 4867, or a free one if that is taken.</param>
        /// <param name="address">The IP address to listen on. The default, loopback, lets in only this computer.</param>
        /// <param name="token">The secret in the page's address. The default is new for each run.</param>
        public string StartInspector(int port = 0, string? address = null, string? token = null)
        {
            using var turn = Enter();
            var options = new GumptionInspectorOptions
            {
                size = (uint)sizeof(GumptionInspectorOptions),
                port = (uint)port,
                address = Text(address),
                token = Text(token),
            };
            byte* url;
            Check(gumption_start_inspector(id, &options, &url));
            return Utf8.Decode(url);
        }

        /// <summary>
        /// Answers the page; call it once a frame before the tick. Gives how fast its user wants time to pass: 1 is
        /// real time, and at 0 the game should not tick. Without an inspector it gives 1.
        /// </summary>
        public double UpdateInspector()
        {
            using var turn = Enter();
            double speed;
            return Checked(gumption_update_inspector(id, &speed), &speed);
        }

        /// <summary>Stops the server, if there is one. Disposing of the world does so too.</summary>
        public void StopInspector()
        {
            using var turn = Enter();
            Check(gumption_stop_inspector(id));
        }
    }
}
