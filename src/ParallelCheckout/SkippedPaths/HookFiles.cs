using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository;
using ParallelCheckout.Repository.Hooks;

namespace ParallelCheckout.SkippedPaths;

/// <summary>
/// The guard's line in the hook files. A hook of the user's gets it as its second line and keeps its name and place,
/// by which such scripts find their work. Files are read as Latin-1, which keeps every byte.
/// </summary>
internal static class HookFiles
{
    public const string RefHook = "reference-transaction", IndexHook = "post-index-change";

    private const string FirstLine = "#!/bin/sh\n";

    public static bool CanAdd(IRepository repository, string hook) => WithLine(repository, hook) is not null;

    /// <summary>Whether git will run the line.</summary>
    public static bool Has(IRepository repository, string hook) =>
        WithLine(repository, hook) is { } wanted && wanted == Read(FileOf(repository, hook));

    public static bool TryAdd(IRepository repository, string hook)
    {
        string? wanted = WithLine(repository, hook);
        if (wanted is not null && wanted != Read(FileOf(repository, hook)))
        {
            Write(repository, FileOf(repository, hook), Encoding.Latin1.GetBytes(wanted));
        }

        return wanted is not null;
    }

    public static void Remove(IRepository repository, string hook)
    {
        string[] files = [FileOf(repository, hook), Path.Join(repository.Layout.CommonDirectory, "hooks", hook)];
        foreach (string file in files)
        {
            if (HookRunner.IsOwn(file))
            {
                OwnFiles.Delete(file);
            }
            else if (Read(file) is { } text && WithoutLine(text) != text)
            {
                Write(repository, file, Encoding.Latin1.GetBytes(WithoutLine(text)));
            }
        }
    }

    /// <summary>In one step, as git may be about to run it. An old file keeps its mode.</summary>
    public static void Write(IRepository repository, string file, byte[] content)
    {
        const UnixFileMode Execute = UnixFileMode.UserExecute | UnixFileMode.GroupExecute | UnixFileMode.OtherExecute;
        string draft = $"{file}.{Path.GetRandomFileName()}";
        var policy = repository.Config.Writing;
        policy.CreateFolder(Path.GetDirectoryName(file)!);
        policy.Write(draft, file, Flushed.None, stream => stream.Write(content));
        if (!OperatingSystem.IsWindows() && !File.Exists(file))
        {
            File.SetUnixFileMode(draft, File.GetUnixFileMode(draft) | Execute);
        }

        OwnFiles.Replace(draft, file);
    }

    /// <summary>What the file is to hold; null if it is not ours to change.</summary>
    private static string? WithLine(IRepository repository, string hook)
    {
        string file = FileOf(repository, hook), line = GuardScript.Line("file", hook) + "\n";
        if (!IsPrivate(repository) || new FileInfo(file).LinkTarget is not null || Directory.Exists(file))
        {
            return null;
        }

        if (Read(file) is not { } text)
        {
            // On Windows a new script would hide the user's program.
            return OperatingSystem.IsWindows() && File.Exists(file + ".exe") ? null : FirstLine + line;
        }

        text = text.StartsWith(HookRunner.OwnSignature, StringComparison.Ordinal) ? FirstLine : WithoutLine(text);
        int second = text.IndexOf('\n') + 1;
        bool isShell = text.StartsWith("#!", StringComparison.Ordinal)
            && text[..second].Split('/', ' ', '\r', '\n').Any(word => word is "sh" or "bash" or "dash");

        // The line would use up that hook's input.
        return isShell
            && (hook != RefHook || text == FirstLine)
            && (OperatingSystem.IsWindows() || Programs.Executable(file) is not null)
                ? text.Insert(second, line)
                : null;
    }

    /// <summary>
    /// A folder that <c>core.hooksPath</c> or a link names may be tracked, or serve other repositories. That of husky
    /// is neither: it lies in the work tree and has git ignore all that is in it.
    /// </summary>
    private static bool IsPrivate(IRepository repository)
    {
        string folder = HostPaths.Real(HookRunner.Folder(repository));
        return HostPaths.Below(repository.Layout.CommonDirectory, folder) is not null
            || (HostPaths.Below(repository.Layout.Root, folder) is not null
                && TextFiles.ReadLine(Path.Join(folder, ".gitignore")) == "*");
    }

    private static string WithoutLine(string text) => string.Join(
        '\n', text.Split('\n').Where(line => !line.EndsWith(HookRunner.OwnLineEnd, StringComparison.Ordinal)));

    private static string FileOf(IRepository repository, string hook) => Path.Join(HookRunner.Folder(repository), hook);

    private static string? Read(string file) => File.Exists(file) && new FileInfo(file).LinkTarget is null
        ? Encoding.Latin1.GetString(OwnFiles.Read(file) ?? [])
        : null;
}
