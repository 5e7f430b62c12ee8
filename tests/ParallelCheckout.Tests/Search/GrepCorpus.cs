using System.Text;

namespace ParallelCheckout.Tests.Search;

/// <summary>
/// One repository that the grep tests share and never change: two commits, a staged edit, local edits and
/// untracked files.
/// </summary>
public sealed class GrepCorpus : IDisposable
{
    private const string Program = """
        #include <stdio.h>

        /* Adds. */
        static int add(int a, int b)
        {
            int sum = a + b;

            return sum;
        }


        // Starts here.
        int main(void)
        {
        again:
            if (add(1, 2) != 3)
                goto again;
            return 0;
        }

        """;

    private static readonly byte[] Text =
    [
        .. ("alpha beta\nAlpha_beta alphabet\n\nab abab aab ba\n  a+b (a) a|b a{1} [a] *a ^a a$ a.b a\\b\nbeta\r\n"u8
            + "café É ſ \u212A ı 😀😁 𝐀a ٣ 12\n"u8),
        .. "a"u8, 0xFF, .. "b "u8, 0xC3, .. "\nbb\tA-B\n \naaa\nthe end, alpha"u8,
    ];

    public GrepCorpus()
    {
        TestFile[] shared =
        [
            ("text", Text),
            ("src/main.c", Program),
            ("src/copy.txt", Program),
            ("src/deep/notes.md", "# alpha\n\ngamma\n"),
            ("empty", ""),
            ("data.bin", "alpha\0beta\nsum\n"),
            ("forced.dat", "alpha\0beta\nsum\n"),
            ("opaque.lock", Program),
            ("naïve name.txt", "alpha\n"),
            (".gitattributes", "*.c diff=cpp\n*.dat diff\n*.lock -diff\n*.md diff=notes\n"),
            (".gitignore", "*.log\nbuild/\n"),
            ("gone", "alpha gone\n"),
            ("assumed", "alpha assumed\n"),
            ("skipped", "alpha skipped\n"),
            ("tracked.log", "alpha log\n"),
            TestFile.Link("link", "alpha"), TestFile.Executable("run.sh", "echo alpha\n"),
        ];
        Repo = TestRepo.Create()
            .Commit("old", [.. shared, ("edited", "alpha one\n")])
            .Commit("main", [.. shared, ("edited", "alpha two\n")])
            .Checkout("main")
            .Setup("tag", "-a", "-m", "tag", "v1", "old")
            .Config("diff.notes.xfuncname", "!^##\n^#+ ").Config("diff.notes.textconv", "sed s/gamma/converted/")
            .Write("edited", "alpha staged\n").Setup("add", "edited").Write("edited", "alpha local\n").Delete("gone")
            .Write("intended", "alpha intended\n").Setup("add", "-N", "intended")
            .Setup("update-index", "--assume-unchanged", "assumed")
            .Write("assumed", "alpha hidden\n")
            .Setup("update-index", "--skip-worktree", "skipped")
            .Write("src/new.txt", "alpha new\n")
            .Write("src/x.log", "alpha ignored\n")
            .Write("build/out", "alpha built\n")
            .Setup("init", "-q", "--template=", "nested").Write("nested/file", "alpha nested\n")
            .Write("../patterns", "gamma\r\n\nsum\n");
    }

    internal TestRepo Repo { get; }

    /// <summary>
    /// Asserts that both print the same bytes and exit alike. Git gets one thread: with more it drops or adds
    /// some separators.
    /// </summary>
    internal static RunResult Compare(TestRepo repo, params string[] arguments)
    {
        var git = repo.Git(["-c", "grep.threads=1", .. arguments]);
        var ours = repo.PCheckout(arguments);

        Assert.True(git.ExitCode == ours.ExitCode, $"{git}\n{ours}");
        Assert.Equal(Encoding.Latin1.GetString(git.OutputBytes), Encoding.Latin1.GetString(ours.OutputBytes));
        return ours;
    }

    public void Dispose() => Repo.Dispose();
}

[CollectionDefinition]
public sealed class SharedGrepCorpus : ICollectionFixture<GrepCorpus>;
