using System.Numerics;
using Gumption;

static class Player
{
    public static ulong Play(string folder)
    {
        using var world = new World(folder, seed: 7);
        world.LoadScript("sentry.lua");
        world.Register("armour", call => call[0].AsNumber() / 2);
        Brain brain = world.FindBrain("sentry");
        var agents = new List<Agent>();
        var tickets = new Dictionary<Agent, Ticket>();
        double effort = 0;

        void Tick(double dt)
        {
            world.Tick(dt);
            foreach (Command command in world.DrainCommands())
            {
                if (command.Kind != CommandKind.Start) continue;
                tickets[command.Agent] = command.Ticket;
                effort += command.Args["effort"].AsNumber();
            }
        }

        foreach (string line in File.ReadLines(Path.Combine(folder, "inputs.txt")))
        {
            string[] words = line.Split(' ');
            double Number(int at) => double.Parse(words[at]);
            Agent Who() => agents[int.Parse(words[1])];
            switch (words[0])
            {
                case "spawn": agents.Add(world.Spawn(brain)); break;
                case "remove": world.Remove(Who()); break;
                case "set": world.Set(Who(), words[2], Number(3)); break;
                case "vector": world.Set(Who(), words[2], new Vector3((float)Number(3), (float)Number(4), (float)Number(5))); break;
                case "column": world.WriteColumn(brain, world.FindKey<double>(brain, words[1]), words[2..].Select(double.Parse).ToArray()); break;
                case "shared": world.SetShared(words[1], Number(2)); break;
                case "config": world.SetConfig(brain, words[1], Number(2)); break;
                case "send": world.Send(Who(), words[2], Number(3)); break;
                case "broadcast": world.Broadcast(words[1], Number(2)); break;
                case "finish": world.Finish(tickets[Who()], Number(2) != 0); break;
                case "effort": world.SetShared("effort", effort); break;
                case "tick": for (int pass = 0; pass < Number(2); pass++) Tick(Number(1)); break;
                default: throw new InvalidDataException($"unknown input: {line}");
            }
        }
        return world.Hash();
    }
}
