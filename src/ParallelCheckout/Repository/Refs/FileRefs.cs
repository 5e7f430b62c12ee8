using System.Text;
using ParallelCheckout.FileSystem;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;
using ParallelCheckout.Repository.Hooks;

namespace ParallelCheckout.Repository.Refs;

/// <summary>
/// Refs as loose files and packed-refs (gitrepository-layout(5)). Through LibGit2Sharp, moving HEAD would take
/// 80 ms, a large part of a small switch, and would not leave git's reflog lines.
/// </summary>
internal sealed class FileRefs(IRepository repository) : IRefStore
{
    private const string SymbolicMark = "ref:";
    private const string SymbolicPrefix = SymbolicMark + " ";
    private const int MaxSymbolicDepth = 5;

    private readonly RepositoryLayout layout = repository.Layout;
    private readonly PackedRefs packed = new(Path.Join(repository.Layout.CommonDirectory, "packed-refs"));

    /// <summary>Beside a journal before version 3, our lock holds the ref's next content and no mark.</summary>
    public bool KnowsLocksByContent { get; init; }

    private WritePolicy Policy => repository.Config.Writing;

    /// <summary>Only git runs this hook at each stage of a write, and logs a name in any encoding.</summary>
    private GitProgramRefs? Delegate =>
        HookRunner.Exist(repository, "reference-transaction")
        || (!Reflog.CanSpellIdentity(repository.Config) && Programs.Find("git") is not null)
            ? new GitProgramRefs(repository)
            : null;

    public Ref Read(string name)
    {
        for (int depth = 0; depth < MaxSymbolicDepth && RefNames.IsValid(name); depth++)
        {
            string? text = ReadLoose(name);
            if (text is null)
            {
                return new Ref(name, packed.Find(name));
            }

            if (!text.StartsWith(SymbolicMark, StringComparison.Ordinal))
            {
                // FETCH_HEAD goes on after its first id. A file that holds no id, such as "config", is no ref.
                int end = text.AsSpan().IndexOfAny(" \t\r\n");
                return new Ref(
                    name, ObjectId.TryParse(end < 0 ? text : text.AsSpan(0, end), out var id) ? id : default);
            }

            name = text[SymbolicMark.Length..].Trim();
        }

        return new Ref(name, default);
    }

    public List<Ref> List(string prefix)
    {
        string folder = PathOf(prefix);
        var loose = OwnFiles.Below(folder)
            .Select(file => prefix + HostPaths.Below(folder, file))
            .Select(name => new Ref(name, Read(name).Id))
            .Where(found => !found.Id.IsNone)
            .ToList();

        // In this order, a ref that git packs meanwhile is seen in one place or the other.
        var refs = packed.List(prefix);
        return loose is []
            ? refs
            : [.. loose.UnionBy(refs, found => found.Name).OrderBy(found => found.Name, StringComparer.Ordinal)];
    }

    /// <summary>
    /// The name as git lists it, or would list it once it is made. Where case is ignored a ref's file answers to other
    /// spellings too, until the refs are packed.
    /// </summary>
    public string Spelling(string name)
    {
        if (repository.Config.GetBool("core.ignoreCase") != true || !packed.Find(name).IsNone)
        {
            return name;
        }

        string[] parts = name.Split('/');
        for (int i = 2; i < parts.Length && PathOf(string.Join('/', parts[..i])) is var folder; i++)
        {
            string[] found = Directory.Exists(folder) ? Directory.GetFileSystemEntries(folder) : [];
            var alike = found.Select(Path.GetFileName).Where(other => IsAlike(other, parts[i])).ToList();
            parts[i] = alike is [{ } only] ? only : parts[i];
        }

        string loose = string.Join('/', parts);
        return File.Exists(PathOf(loose))
            ? loose
            : packed.List($"refs/{parts[1]}/").Find(other => IsAlike(other.Name, name))?.Name ?? loose;

        static bool IsAlike(string? left, string right) => right.Equals(left, StringComparison.OrdinalIgnoreCase);
    }

    public IEnumerable<string> HeadLog() => Messages(RefNames.Head);

    /// <summary>What the file HEAD holds.</summary>
    public static string TextOf(Head head) =>
        head.Branch is null ? head.Commit.ToString() : SymbolicPrefix + head.Branch;

    public void Move(string name, ObjectId from, ObjectId to, string message) => Move(name, [(from, to, message)]);

    /// <summary>Several moves of one ref, which is written once. Only its log shows where it has been.</summary>
    public void Move(string given, List<(ObjectId From, ObjectId To, string Message)> moves)
    {
        if (Delegate is not null || moves.Exists(move => move.To.IsNone))
        {
            moves.ForEach(move => MoveAlone(given, move.From, move.To, move.Message));
            return;
        }

        string name = Read(given).Name;
        Replace(name, moves.Exists(move => move.From != move.To) ? moves[^1].To.ToString() : null, lines =>
        {
            Expect(name, moves[0].From);
            Log(lines, name, moves.FindAll(move => move.From != move.To));

            // A symbolic ref's log notes even a move of its branch that goes nowhere.
            string[] leading = Read(RefNames.Head).Name == name ? [given, RefNames.Head] : [given];
            leading.Except([name]).ToList().ForEach(symbolic => Log(lines, symbolic, moves));
        });
    }

    public void MoveHead(Head from, Head to, string message)
    {
        if (Delegate is { } git)
        {
            git.MoveHead(from, to, message);
        }
        else if (to.Branch is not null || from != to)
        {
            Replace(
                RefNames.Head,
                TextOf(to),
                lines => Log(lines, RefNames.Head, [(this.ExpectHead(from), to.Commit, message)]));
        }
    }

    public string FileToLock(string name) => PathOf(name);

    /// <summary>Completes the move of a process that was killed between logging it and making it.</summary>
    public void SettleLock(string name, string content, string message)
    {
        string file = PathOf(name), draft = KnowsLocksByContent ? file + GitLock.Suffix : GitLock.DraftOf(file);
        if (content == "" || TextFiles.ReadLine(draft) != content)
        {
            return;
        }

        using var left = GitLock.TakeOver(file, Policy);
        if (left is null && !KnowsLocksByContent)
        {
            return;
        }

        if (Messages(name).FirstOrDefault() == message)
        {
            OwnFiles.Replace(draft, file);
        }

        OwnFiles.Delete(draft);
    }

    private void CreateParent(string file)
    {
        // Deleting the branch a/b can leave an empty folder where the branch a is to go.
        if (Directory.Exists(file) && !OwnFiles.Below(file).Any())
        {
            Directory.Delete(file, recursive: true);
        }

        Policy.CreateFolder(Path.GetDirectoryName(file)!);
    }

    /// <summary>
    /// With core.preferSymlinkRefs git makes HEAD a link, which read through would pass for a detached one.
    /// </summary>
    private string? ReadLoose(string name) =>
        name == RefNames.Head
        && new FileInfo(PathOf(name)).LinkTarget is { } target
        && target.StartsWith("refs/", StringComparison.Ordinal)
            ? SymbolicPrefix + target
            : TextFiles.Read(PathOf(name));

    private void Expect(string name, ObjectId id)
    {
        if (Read(name).Id != id)
        {
            throw new RefMovedException(name);
        }
    }

    private void MoveAlone(string name, ObjectId from, ObjectId to, string message)
    {
        if (to.IsNone && !name.Contains('/'))
        {
            // Refs such as CHERRY_PICK_HEAD are never packed, and hold no work.
            OwnFiles.Delete(PathOf(name));
        }
        else if (Delegate is not null || !to.IsNone || !TryDeleteLoose(name, from))
        {
            new GitProgramRefs(repository).Move(name, from, to, message);
        }
    }

    /// <summary>False if it is packed. The second lock keeps a gc from packing it meanwhile.</summary>
    private bool TryDeleteLoose(string name, ObjectId from)
    {
        using var locked = Lock(name);
        using var packing = GitLock.Take(Path.Join(layout.CommonDirectory, "packed-refs"), Policy);
        if (!packed.Find(name).IsNone)
        {
            return false;
        }

        Expect(name, from);
        OwnFiles.Delete(PathOf(name));
        OwnFiles.Delete(LogOf(name));
        return true;
    }

    private GitLock Lock(string name, int tries = 3)
    {
        try
        {
            CreateParent(PathOf(name));
            return GitLock.Take(PathOf(name), Policy);
        }
        catch (CheckoutException failure) when (GitLock.IsFolderGone(failure) && tries > 1)
        {
            return Lock(name, tries - 1);
        }
    }

    /// <summary>
    /// The reflog lines go first, as in git, and are taken back if the ref then cannot be written, so that another try
    /// logs the move once. Without content, only they are written.
    /// </summary>
    private void Replace(string name, string? content, Action<List<Appended>> whileLocked)
    {
        using var locked = content is null ? null : Lock(name);
        locked?.Stage(Encoding.UTF8.GetBytes(content + "\n"), Flushed.Reference);
        List<Appended> lines = [];
        try
        {
            whileLocked(lines);
            locked?.Commit();
        }
        catch
        {
            lines.ForEach(line => line.TakeBack());
            throw;
        }
    }

    private void Log(List<Appended> lines, string name, List<(ObjectId From, ObjectId To, string Message)> moves)
    {
        string file = LogOf(name);
        string text = string.Concat(moves
            .Where(move => !move.To.IsNone).Select(move => Reflog.Line(repository, move.From, move.To, move.Message)));
        if (text != "" && (File.Exists(file) || Reflog.StartsByItself(repository, name)))
        {
            CreateParent(file);
            lines.Add(Appended.To(file, text, Policy));
        }
    }

    /// <summary>Newest first. Of a very long log only the end is read.</summary>
    private IEnumerable<string> Messages(string name)
    {
        const int MostBytes = 16 << 20;
        using var log = OwnFiles.TryOpen(LogOf(name)) ?? Stream.Null;
        log.Position = Math.Max(log.Length - MostBytes, 0);
        using var reader = new StreamReader(log);
        return Enumerable.Reverse(reader.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries))
            .Select(line => line.Split('\t', 2) is [_, var message] ? message : "");
    }

    private string PathOf(string name) => Locate(name, "");

    private string LogOf(string name) => Locate(name, "logs");

    private string Locate(string name, string area) => name.Split('/', 3) switch
    {
        ["worktrees", var worktree, var rest] => Path.Join(layout.CommonDirectory, "worktrees/" + worktree, area, rest),
        ["main-worktree", _, ..] => Path.Join(layout.CommonDirectory, area, name["main-worktree/".Length..]),
        [_] or ["refs", "bisect" or "worktree" or "rewritten", _] => Path.Join(layout.GitDirectory, area, name),
        _ => Path.Join(layout.CommonDirectory, area, name),
    };
}
