// `play FOLDER` prints the hash after inputs.txt, `test FOLDER` tests the wrapper, and `manual` runs the guide's example.

if (args is ["play", var played])
{
    Console.WriteLine(Player.Play(played).ToString("x16"));
    return 0;
}
if (args is ["test", var tested]) return new Checks(tested).Run();
if (args is ["manual"] && Type.GetType("Guards") is { } example)
{
    using var guards = (IDisposable)Activator.CreateInstance(example)!;
    example.GetMethod("Update")!.Invoke(guards, [0.1]);
    return 0;
}
Console.Error.WriteLine("usage: play FOLDER | test FOLDER | manual");
return 2;
