using System.Numerics;
using System.Runtime.CompilerServices;
using Gumption;

/// <summary>Each test gets a world with probe.lua loaded and one agent that has had its first tick.</summary>
sealed class Checks(string folder)
{
    private World world = null!;
    private Brain brain;
    private Agent agent;
    private int checks, failures;

    public int Run()
    {
        Action[] tests =
        [
            Values,
            Views,
            Keys,
            Commands,
            HostFunctions,
            Mistakes,
            Saves,
            Reloads,
            Scenes,
            Space,
            Inspector,
            AFrameAllocatesNothing,
        ];
        foreach (Action test in tests)
        {
            using (world = new World(folder))
            {
                world.LoadScript("probe.lua");
                agent = world.Spawn(brain = world.FindBrain("probe"));
                world.Tick(0.125);
                test();
            }
        }
        Console.WriteLine($"C#: {checks} checks, {failures} failed");
        return failures == 0 ? 0 : 1;
    }

    private void Expect(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "", [CallerLineNumber] int line = 0)
    {
        checks++;
        if (holds) return;
        failures++;
        Console.Error.WriteLine($"Checks.cs:{line}: failed: {what}");
    }

    private static T? Thrown<T>(Action action) where T : Exception
    {
        try { action(); } catch (T error) { return error; }
        return null;
    }

    private static ErrorKind? Refusal(Action action) => Thrown<GumptionException>(action)?.Kind;

    private void Values()
    {
        string large = new('é', 5000);
        world.Set(agent, "bag", new Table { "first", true, { "who", agent }, { "deep", new Table { Vector3.One, large } } });
        Value bag = world.Get(agent, "bag");
        Expect(bag.Count == 4 && bag[1].AsString() == "first" && bag[2].AsBoolean() && bag["who"].AsAgent() == agent);
        Expect(bag["deep"][1].AsVector() == Vector3.One && bag["deep"][2].AsString() == large && bag["absent"].IsNil);
        Expect(world.Call("probe.lua", "same", bag)["deep"].Count == 2 && world.Call("probe.lua", "add", 1, 2).AsNumber() == 3);
        Expect(world.Call("probe.lua", "same", "a\0b").AsString() == "a\0b");
        Expect(world.Get(agent)["health"].AsNumber() == 100 && world.Get(agent, "friend").AsAgent().IsNone);
        var list = new Table { [1] = "set" };
        list.Add("added");
        Expect(list[1].AsString() == "set" && list[2].AsString() == "added");
        world.Set(agent, "bag", list);
        world.Append(agent, "bag", "last");
        world.AppendShared("jobs", 4);
        Expect(world.Get(agent, "bag")[3].AsString() == "last" && world.GetShared("jobs")[1].AsNumber() == 4);
        world.SetShared("alarm", true);
        world.SetConfig(brain, "reach", 5);
        Expect(world.GetShared("alarm").AsBoolean() && world.GetConfig(brain, "reach").AsNumber() == 5);
        Expect(world.Look(brain)["icon"].AsString() == "dog" && world.Time == 0.125 && world.Ticks == 1);
    }

    private void Views()
    {
        Value view = world.Get(agent), copy = view.Copy(), look = world.Look(brain);
        world.Get(agent, "bag");
        Expect(Thrown<InvalidOperationException>(() => _ = view["health"]) != null && look.Count == 1);
        Expect(Thrown<InvalidOperationException>(() => world.Set(agent, "bag", view)) != null);
        world.Dispose();
        Expect(Thrown<InvalidOperationException>(() => _ = look.Count) != null);
        Expect(copy["health"].AsNumber() == 100 && copy["bag"].Count == 0);
        Expect(Thrown<ObjectDisposedException>(() => world.Tick(1)) != null);
    }

    private void Keys()
    {
        Agent other = world.Spawn(brain, new Table { ["health"] = 5 });
        var (health, home) = (world.FindKey<float>(brain, "health"), world.FindKey<Vector3>(brain, "home"));
        var (awake, friend) = (world.FindKey<bool>(brain, "awake"), world.FindKey<Agent>(brain, "friend"));
        world.WriteColumn(brain, home, [Vector3.UnitX, Vector3.UnitZ]);
        world.Write([other, agent], awake, [true, false]);
        world.Set(agent, friend, other);
        var healths = new float[2];
        world.ReadColumn(brain, health, healths);
        Expect(healths is [100, 5] && world.Get(other, home) == Vector3.UnitZ && world.Get(other, awake));
        Expect(world.Get(agent, friend) == other && world.Agents(brain)[1] == other && world.AgentCount == 2);
        Expect(Thrown<ArgumentException>(() => world.Read([agent], health, healths)) != null);
        Expect(Thrown<ArgumentException>(() => world.FindKey<int>(brain, "health")) != null);
        Expect(Refusal(() => world.Get(agent, default(Key<byte>))) == ErrorKind.BadHandle);
        world.SetBrain(other, world.FindBrain("idler"));
        world.SetEvery(other, 1);
        world.Remove(agent);
        world.Tick(0.125);
        Expect(world.BrainOf(other) == world.FindBrain("idler") && !world.Contains(agent));
    }

    private void Commands()
    {
        world.Set(agent, "awake", true);
        world.Send(agent, "shout", "hey");
        world.Tick(0.125);
        ReadOnlySpan<Command> commands = world.DrainCommands();
        Expect(commands is [{ Kind: CommandKind.Event, Ticket.IsNone: true }, { Kind: CommandKind.Start, Name: "dig" }]);
        Expect(commands[0].Args.AsString() == "hey" && commands[1].Args["tools"][2].AsString() == "pick");
        Expect(world.Active(agent)[1].AsString() == "work" && world.Plan(agent).Count == 1);
        Expect(world.Score(agent, "work") == 0.5 && world.Why(agent, "work").Contains("is running"));
        Expect(world.Finish(commands[1].Ticket) && !world.Finish(commands[1].Ticket));
        Expect(world.DrainLogs() is [{ Level: LogLevel.Info, Text: "shouting" }]);
        Expect(world.Ask(agent, "unheard") == null && world.Ask(agent, "echo")?.IsNil == true);
    }

    private void HostFunctions()
    {
        Value kept = default;
        world.Register("game", call => new Table { call.Agent, (kept = call[0])["n"].AsNumber() + 1 });
        GC.Collect();
        Value answer = world.Ask(agent, "relay", new Table { ["n"] = 1 })!.Value;
        Expect(answer[1].AsAgent() == agent && answer[2].AsNumber() == 2);
        Expect(Thrown<InvalidOperationException>(() => _ = kept.Count) != null);

        world.Register("game", _ => throw new InvalidDataException("the game refuses"));
        world.Ask(agent, "relay");
        Expect(world.DrainLogs() is [{ Level: LogLevel.Error, File: "probe.lua" } log] && log.Text.Contains("the game refuses"));
        world.Register("game", _ => Refusal(() => world.Tick(1)) == ErrorKind.Busy && Refusal(world.Dispose) == ErrorKind.Busy);
        Expect(world.Ask(agent, "relay")?.AsBoolean() == true);
    }

    private void Mistakes()
    {
        var cycle = new Table();
        cycle.Add(cycle);
        Expect(Refusal(() => world.Set(agent, "bag", cycle)) == ErrorKind.Limit);
        Expect(Thrown<GumptionException>(() => world.Get(agent, "helth"))!.Message.Contains("did you mean `health`"));
        Expect(Refusal(() => world.LoadScript(null!)) == ErrorKind.InvalidValue && Refusal(() => world.Remove(default)) == ErrorKind.NoSuchAgent);
        Expect(Thrown<ArgumentException>(() => world.Set(agent, "title", "\uD800")) != null);
        Expect(Thrown<ArgumentException>(() => world.Get(agent, "health\0more")) != null);
        Expect(Thrown<InvalidCastException>(() => world.Get(agent, "health").AsString()) != null);
        Expect(Refusal(() => new World("no such folder")) == ErrorKind.File);
        world.SetLimit("agents", 1);
        Expect(Refusal(() => world.Spawn(brain)) == ErrorKind.Limit);
    }

    private void Saves()
    {
        var (hash, save, snapshot) = (world.Hash(), world.Save(), world.CreateSnapshot());
        world.Set(agent, "health", 1);
        world.Restore(snapshot, Tickets.Keep);
        world.DestroySnapshot(snapshot);
        Expect(world.Hash() == hash && Refusal(() => world.Restore(snapshot, Tickets.Keep)) == ErrorKind.BadHandle);
        world.Set(agent, "health", 2);
        Expect(world.Get(world.LoadAgent(world.SaveAgent(agent)), "health").AsNumber() == 2);
        world.Load(save);
        Expect(world.Hash() == hash && Refusal(() => world.Load(save.AsSpan(1))) == ErrorKind.Format);
        world.StartRecording();
        Expect(world.Recording().Length > 0);
        string path = System.IO.Path.GetTempFileName();
        world.RecordTo(path);
        long early = new System.IO.FileInfo(path).Length;
        world.Tick(0.1);
        world.StopRecording();
        Expect(early > 0 && new System.IO.FileInfo(path).Length > early);
        System.IO.File.Delete(path);
    }

    private void Reloads()
    {
        Expect(world.Reload() == null);
        world.PutFile("probe.lua", "return ai.brain { name = 'probe', memory = { luck = 7 } }");
        Expect(world.Reload() != null && world.Get(agent, "luck").AsNumber() == 7);
    }

    private void Scenes()
    {
        world.PutFile("scene.lua", """
            return ai.scene { name = 'marks', memory = { x = 0 }, report = function(world) return world.memory.x end,
              tools = { { name = 'mark', use = function(world, cell) world.memory.x = cell.x end } } }
            """);
        world.LoadScene("scene.lua");
        world.UseTool("mark", 3, 4);
        Expect(world.Report().AsNumber() == 3);
        world.UseTool("mark", new Vector3(2.5f, 4, 1));
        Expect(world.Report().AsNumber() == 2.5);
    }

    private void Space()
    {
        world.SetGrid(3, 2, 4, [1, 0, 1, 1, 1, 1]);
        world.SetCell(0, 1, 9);
        Expect(world.Grid() is { Width: 3, Height: 2, Moves: 4, Cells: [1, 0, 1, 9, 1, 1] });
        Brain walkers = world.FindBrain("walker");
        Agent walker = world.Spawn(walkers), other = world.Spawn(walkers, new Table { ["position"] = new Vector3(2, 0, 0) });
        world.Tick(0.125);
        world.BroadcastWithin(Vector3.Zero, 1, "go", new Vector3(2, 0, 0));
        world.Noise(Vector3.Zero, 9, "bang");
        world.Tick(0.125);
        Expect(world.Path(walker).Length == 4 && world.Path(other).IsEmpty && world.Get(other, "heard").AsString() == "bang");
        Expect(world.Nearby(Vector3.UnitX * 2, 1, "walker") is [var near] && near == other && world.Nearby(default, 9, "cat").IsEmpty);
        Expect(world.Get(other, "seen").IsNil);
        world.SetLineOfSight(line => line.Observer == other && line.Target == walker && line.From.X == 2);
        world.Tick(0.125);
        Expect(world.Get(other, "seen").AsAgent() == walker);
        world.SetLineOfSight(_ => throw new InvalidDataException());
        Expect(Thrown<InvalidDataException>(() => world.Tick(0.125)) != null);
        world.SetLineOfSight(null);
        world.SetGameMovement(true);
        world.Tick(0.125);
        Expect(world.DrainCommands() is [{ Name: "move_to" }] && Thrown<ArgumentException>(() => world.SetGrid(2, 2, 8, [1])) != null);

        var options = new MeshOptions { IsBaked = true, Links = { new MeshLink { From = new(2, 1, 1), To = new(5, 1, 1) } } };
        options.Areas.Add(new MeshArea { Name = "gate", Box = (new(3, 0, -2), new(4, 2, 2)) });
        world.SetUp(Up.Y);
        world.SetMesh([new(-2, 1, -2), new(9, 1, -2), new(9, 1, 2), new(-2, 1, 2)], [0, 1, 2, 3], options, faceSizes: [4]);
        world.SetArea("gate", 0);
        world.SetGameMovement(false);
        world.Set(walker, "position", Vector3.UnitY);
        world.Send(walker, "go", new Vector3(7, 1, 0));
        world.Tick(0.125);
        Expect(world.Path(walker) is [_, { X: 5 }, { X: 7 }]);
        Expect(world.Locate(new(7, 2, 0)) == new Vector3(7, 1, 0) && world.Locate(new(3.5f, 1, 0)) == null);
    }

    private void Inspector()
    {
        using var browser = new HttpClient(new HttpClientHandler { UseProxy = false });
        string url = world.StartInspector();
        Expect(browser.GetStringAsync(url).Result.Contains("<html") && world.UpdateInspector() == 1);
        var pause = browser.PostAsync(url.Replace("/?", "/api?"), new StringContent("""{ "ask": "pause", "paused": true }"""));
        while (!pause.Wait(10)) world.UpdateInspector();
        Expect(pause.Result.IsSuccessStatusCode && world.UpdateInspector() == 0);
        world.StopInspector();
        Expect(world.UpdateInspector() == 1);
    }

    private void AFrameAllocatesNothing()
    {
        const int Agents = 100, Frames = 200;
        for (int more = 1; more < Agents; more++) world.Spawn(brain);
        var (awake, home) = (world.FindKey<bool>(brain, "awake"), world.FindKey<Vector3>(brain, "home"));
        var (flags, homes, done) = (Enumerable.Repeat(true, Agents).ToArray(), new Vector3[Agents], new Ticket[Agents]);
        var data = new Table();
        world.Register("game", call => call[0]["frame"]);
        int digs = 0;

        void Frame(int frame)
        {
            world.WriteColumn(brain, awake, flags);
            world.Write(world.Agents(brain), home, homes);
            world.Set(agent, "title", "digger");
            data["frame"] = frame;
            world.Broadcast("echo", data);
            world.Ask(agent, "relay", data)!.Value.AsNumber();
            world.Tick(0.125 * world.UpdateInspector());
            int count = 0;
            foreach (Command command in world.DrainCommands())
            {
                if (command.Name == "dig" && command.Args["tools"][1].AsString() == "spade") done[count++] = command.Ticket;
            }
            digs += world.Finish(done.AsSpan(0, count));
            world.ReadColumn(brain, home, homes);
            world.Active(agent);
            world.DrainLogs();
            world.DestroySnapshot(world.CreateSnapshot());
        }

        for (int frame = 0; frame < 20; frame++) Frame(frame);
        long before = GC.GetAllocatedBytesForCurrentThread();
        digs = 0;
        for (int frame = 0; frame < Frames; frame++) Frame(frame);
        long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        Console.WriteLine($"C#: {allocated} bytes allocated in {Frames} frames with {digs} commands");
        Expect(allocated == 0 && digs >= Frames * Agents / 3);
    }
}
