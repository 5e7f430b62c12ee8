using ParallelCheckout.Processes;

namespace ParallelCheckout.Commands.Diagnostics;

/// <summary>Whether "git" on PATH is pcheckout's shim.</summary>
internal static class ShimCheck
{
    private const string Check = "shim";

    public static Diagnosis Run()
    {
        var programs = Programs.FindAll("git").ToList();
        if (programs.Find(Shim.Is) is not { } shim)
        {
            return new(Check, Health.Ok, "none is on PATH, so 'git' starts git itself");
        }

        string folder = Path.GetDirectoryName(shim)!;
        string removal = $"'pcheckout shim --remove \"{folder}\"' removes it.";
        if (programs.TrueForAll(Shim.Is))
        {
            return new(Check, Health.Problem, $"{shim} has no git on PATH to hand commands to", "Install git.");
        }

        if (!Shim.IsCurrent(shim))
        {
            string renewal = $"'pcheckout shim \"{folder}\"' renews it.";
            return new(Check, Health.Note, $"{shim} starts another copy of pcheckout", $"{renewal} {removal}");
        }

        string cure = OperatingSystem.IsWindows() && Environment.GetEnvironmentVariable("MSYSTEM") is not null
            ? $"{Shim.GitBashAdvice(folder)}\n"
            : "Move its folder to the front. ";
        return shim == programs[0]
            ? new(Check, Health.Ok, $"{shim} stands in for git", removal)
            : new(Check, Health.Note, $"{shim} comes after git on PATH", cure + removal);
    }
}
