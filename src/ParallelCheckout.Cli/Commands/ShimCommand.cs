using System.CommandLine;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Cli.Commands;

internal sealed class ShimCommand : OwnCommand
{
    private readonly Option remove;

    public ShimCommand()
        : base("shim", "folder", "Put pcheckout in a folder under the name git, for an IDE or a build agent.") =>
        remove = Flag("Take it out of the folder again.", "--remove");

    protected override string[] Examples => ["shim ~/pcheckout-git", "shim --remove ~/pcheckout-git"];

    protected override int Run(CommandLine line, Session session)
    {
        string folder = Path.GetFullPath(line.AllOperands(1, 1)[0], session.Invocation.Directory);
        var feedback = session.Invocation.Feedback;
        if (line.Has(remove))
        {
            feedback.Note($"Removed '{Shim.Remove(folder)}'.");
            return 0;
        }

        string shim = Shim.Create(folder);
        feedback.Note($"Made '{shim}'. Give that to your IDE as its git, or put the folder first on PATH.");
        if (OperatingSystem.IsWindows())
        {
            feedback.Note(Shim.GitBashAdvice(folder));
        }

        if (Programs.Find("git") is null)
        {
            feedback.Warn("Git itself is not on PATH, and most commands need it.");
        }

        return 0;
    }
}
