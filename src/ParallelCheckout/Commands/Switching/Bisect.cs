using System.Text;
using ParallelCheckout.Checkout;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Refs;
using ParallelCheckout.Repository.Steps;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Switching;

/// <summary>
/// <c>bisect</c>. Git keeps the state and chooses each commit, in the mode in which it moves BISECT_HEAD and no file.
/// That mode lasts only while git runs, so plain <c>git bisect</c> can go on at any point.
/// </summary>
/// <param name="runTest">Runs the user's shell command on their streams, and gives its exit code.</param>
internal sealed class Bisect(Workspace workspace, Func<string, int> runTest)
{
    /// <summary>Given twice, so that after a kill the log tells ours from one that the user asked for.</summary>
    private const string NoCheckout = "--no-checkout";
    private const string BisectHead = "BISECT_HEAD";

    private readonly IRepository repository = workspace.Repository;
    private readonly Feedback feedback = workspace.Invocation.Feedback;
    private readonly CheckoutReport report = new();

    private string[] Terms => Read("BISECT_TERMS")?.Split('\n') is [var bad, var good] ? [bad, good] : ["bad", "good"];

    /// <param name="words">Those after "bisect".</param>
    public Route<CheckoutReport> Choose(string[] words)
    {
        bool isGits = repository.Layout.WorkTree is null || (words[0] == "start"
            ? words.Any(word => word == NoCheckout || word.StartsWith("--reset-", StringComparison.Ordinal))
            : Read("BISECT_RESET_WHEN_FOUND") is not null
                || Log().Contains($"'{NoCheckout}'", StringComparison.Ordinal));
        Action? work = words switch
        {
            ["start", .. var rest] => () => Start(rest),
            ["reset"] or ["reset", _] => () => Reset(words.ElementAtOrDefault(1) ?? Read("BISECT_START")),
            ["run", not ['-', ..], ..] => () => Run(string.Join(' ', words[1..].Select(Programs.ShellWord))),
            ["good" or "bad" or "old" or "new" or "skip" or "next", ..] => () => Step(words),
            _ => Terms.Contains(words[0]) ? () => Step(words) : null,
        };
        return isGits || work is null ? Route.Gits($"This form of 'bisect {words[0]}'") : Route.Ours(() =>
        {
            // The files that were judged would be those of no commit.
            Recovery.ThrowIfUnfinished(repository);
            work();
            return report;
        });
    }

    private void Start(string[] arguments)
    {
        string? earlierStart = Read("BISECT_START");
        try
        {
            // Git goes back to the earlier start before it forgets that, even if the new start then fails.
            if (!Step(["start", NoCheckout, NoCheckout, .. arguments])
                && (report.HaltedWith is null || Read("BISECT_START") is null))
            {
                CheckOut(earlierStart, isQuiet: false);
            }
        }
        catch (CheckoutException refusal) when (refusal.Refusals.Count > 0 && earlierStart is null)
        {
            Reset(null);
            throw;
        }
    }

    private void Reset(string? revision)
    {
        CheckOut(revision, isQuiet: false);
        Step(["reset"]);
    }

    /// <summary>The exit codes of the command mean what git-bisect(1) says.</summary>
    private void Run(string command)
    {
        const int Untestable = 125, NotRunnable = 126, NotFound = 127, Signalled = 128;
        var (bad, good) = (Terms[0], Terms[1]);
        var knownGood = repository.Refs.List("refs/bisect/").Find(mark => mark.Name == $"refs/bisect/{good}-{mark.Id}");
        if (knownGood is null || repository.ReadRef($"refs/bisect/{bad}").IsNone)
        {
            throw CheckoutException.Refused($"bisect run needs one '{bad}' and one '{good}' commit. Mark them first.");
        }

        for (bool isFirst = true, goesOn = true; goesOn; isFirst = false)
        {
            int code = Test();
            if (code is < 0 or >= Signalled || (isFirst && code is NotRunnable or NotFound && FailsOnGoodCommit(code)))
            {
                throw CheckoutException.Refused(
                    $"bisect run failed: exit code {code} from {command} is no verdict. Nothing was marked by it.");
            }

            goesOn = Step([code == 0 ? good : code == Untestable ? "skip" : bad]);
        }

        feedback.Print(
            report.HaltedWith is null ? $"bisect found first '{bad}' commit" : "bisect run cannot continue any more");

        int Test()
        {
            feedback.Print($"running {command}");
            int code = runTest(command);
            workspace.Invocation.Cancellation.ThrowIfCancellationRequested();
            return code;
        }

        // A command that the shell cannot start would have every commit marked bad.
        bool FailsOnGoodCommit(int code)
        {
            var current = repository.ReadHead().Commit;
            CheckOut($"{knownGood.Id}", isQuiet: true);
            int other = Test();
            CheckOut($"{current}", isQuiet: true);
            return other == code || other is < 0 or >= Signalled;
        }
    }

    /// <summary>Runs one of git's commands. Returns whether that chose a commit, which is then checked out.</summary>
    private bool Step(string[] words)
    {
        MoveRef.FromCurrent(repository, BisectHead, repository.ReadHead().Commit).Take(repository);
        var result = ChildProcess.Run(repository.Git(["bisect", .. words]), relay: feedback);
        var chosen = repository.ReadRef(BisectHead);
        MoveRef.FromCurrent(repository, BisectHead, default).Take(repository);
        if (words[0] == "start" && Log() is { Length: > 0 } log)
        {
            WriteStateFile.FromCurrent(repository, "BISECT_LOG", Encoding.Latin1.GetBytes(log)).Take(repository);
        }

        bool hasChosen = result.ExitCode == 0 && result.Output.Contains($"\n[{chosen}] ", StringComparison.Ordinal);
        CheckOut(hasChosen ? $"{chosen}" : null, isQuiet: true);
        report.HaltedWith = result.ExitCode == 0 ? null : result.ExitCode;
        if (result.Output.Length > 0)
        {
            feedback.Print(result.Output[..^1]);
        }

        return hasChosen;
    }

    /// <summary>In a workspace of its own, as a test may have changed the folders and the packs.</summary>
    private void CheckOut(string? revision, bool isQuiet)
    {
        if (!string.IsNullOrEmpty(revision))
        {
            using var fresh = Workspace.Open(
                workspace.Invocation with { Feedback = isQuiet ? new WithoutNotes(feedback) : feedback });
            var request = new SwitchRequest { Target = revision, IgnoreOtherWorktrees = true };
            report.Include(default, Switch.Choose(fresh, request).Run());
        }
    }

    private string? Read(string name) => TextFiles.ReadLine(Path.Join(repository.Layout.GitDirectory, name));

    /// <summary>The log as git would have written it without our flags. Latin-1 keeps each byte.</summary>
    private string Log() => Encoding.Latin1
        .GetString(OwnFiles.Read(Path.Join(repository.Layout.GitDirectory, "BISECT_LOG")) ?? [])
        .Replace($" '{NoCheckout}' '{NoCheckout}'", "", StringComparison.Ordinal);

    private sealed class WithoutNotes(Feedback outer) : Feedback(outer)
    {
        public override void Note(string message)
        {
        }
    }
}
