using ParallelCheckout.FileSystem;
using ParallelCheckout.Naming;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.WorkTree;

/// <summary>What becomes of a name that the volume cannot hold.</summary>
internal enum InvalidNames
{
    /// <summary>Skip, provided that the commit guard can be installed.</summary>
    Unset,
    Skip,
    Fail,
    Write,
}

/// <summary>The user's choices about names, joined with what the volume is.</summary>
internal sealed class NameSettings
{
    private const string RulesKey = "pcheckout.nameRules";
    private const string InvalidKey = "pcheckout.invalidNames";

    /// <param name="workspace">Where the settings come from.</param>
    /// <param name="files">Where the files go: the work tree, or the folder of an export.</param>
    public NameSettings(Workspace workspace, IWorkTree files)
    {
        var config = workspace.Repository.Config;
        string choice = Choice(config, RulesKey, "auto", "windows", "posix") ?? "auto";
        Invalid = Choice(config, InvalidKey, "skip", "fail", "write") switch
        {
            "skip" => InvalidNames.Skip,
            "fail" => InvalidNames.Fail,
            "write" => InvalidNames.Write,
            _ => InvalidNames.Unset,
        };
        IsStrict = config.GetBool("pcheckout.strict") ?? false;
        IsDryRun = workspace.Invocation.DryRun;
        ForcesWindows = choice == "windows";
        Family = VolumeFamilies.Of(files);

        // A work tree has a name whose other case can be tried. An export is asked about only once two names are alike.
        bool isWindows = Family >= VolumeFamily.Windows;
        HasAliases = isWindows || OperatingSystem.IsMacOS() || config.GetBool("core.ignoreCase") == true
            || (Family == VolumeFamily.Unknown
                && (files.Root != workspace.Repository.Layout.WorkTree || files.Stat(GitPath.From(".GIT")).Exists));
        Rules = new NameRules
        {
            WindowsNames = ForcesWindows || (choice == "auto" && isWindows),
            IgnoresCase = ForcesWindows || (choice == "auto" && HasAliases),
            ProtectNtfs = isWindows || (config.GetBool("core.protectNTFS") ?? true),
            ProtectHfs = OperatingSystem.IsMacOS() || config.GetBool("core.protectHFS") == true,
        };
    }

    /// <summary>The rules that are planned by.</summary>
    public NameRules Rules { get; }

    public VolumeFamily Family { get; }

    /// <summary>
    /// Whether a file on this volume may really answer to a second name. No setting changes that, or the care it takes.
    /// </summary>
    public bool HasAliases { get; }

    /// <summary>Names collide as on NTFS, whatever the folder would say.</summary>
    public bool ForcesWindows { get; }

    public InvalidNames Invalid { get; }

    public bool IsStrict { get; }

    public bool IsDryRun { get; }

    /// <summary>Whether the user would rather have a refusal than this skip.</summary>
    public bool Forbids(Skip skip) =>
        skip.State == SkipState.Absent && (IsStrict || (Invalid == InvalidNames.Fail && skip.Fault.IsInvalidName()));

    private static string? Choice(GitConfig config, string key, params string[] words) =>
        config.Get(key)?.ToLowerInvariant() is not { } word ? null
            : Array.IndexOf(words, word) >= 0 ? word
            : throw CheckoutException.Fatal(
                $"{key} is '{GitPath.From(word)}', but must be one of {string.Join(", ", words)}.");
}
