using ParallelCheckout.Checkout.Apply;
using ParallelCheckout.Cli;
using ParallelCheckout.Conversion;
using ParallelCheckout.FileSystem;
using ParallelCheckout.FileSystem.Windows;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Tests.Windows;

public sealed class SymlinkTests
{
    private static readonly Func<Session, Session> WithoutPrivilege = WatchedWorkTree.With((verb, path) =>
    {
        if (verb == "link")
        {
            throw new FileSystemException(FileError.NoLinks, verb, path, WindowsErrors.NoPrivilegeCause);
        }
    });

    [Fact]
    public void Without_the_privilege_links_become_plain_files_and_one_line_says_why()
    {
        using var twins = TwinRepos.Create(repo => WithLinks(repo).Config("core.symlinks", "true"));
        twins.Reference.Config("core.symlinks", "false").Setup("switch", "topic");

        var result = twins.Subject.PCheckout(WithoutPrivilege, "switch", "-q", "topic")
            .AssertExit(0, "Developer Mode", "core.symlinks");

        Assert.Single(result.Error.TrimEnd().Split('\n'));
        Assert.Equal(
            ("v1.txt", "false"), (twins.Subject.Read("latest"), twins.Subject.GitText("config", "core.symlinks")));
        twins.Subject.AssertClean();
        twins.AssertSame();
    }

    [Fact]
    public void The_advice_brings_real_links_back()
    {
        Needs.Unix();
        using var repo = WithLinks(TestRepo.Create());
        repo.PCheckout(WithoutPrivilege, "switch", "topic").AssertSuccess();

        repo.Config("core.symlinks", "true").PCheckout("restore", "latest", "other").AssertSuccess();

        Assert.Equal("v1.txt", new FileInfo(repo.PathOf("latest")).LinkTarget);
        repo.AssertClean();
    }

    [Fact]
    public void With_links_turned_off_nothing_is_tried_or_said()
    {
        using var twins = TwinRepos.Create(repo => WithLinks(repo).Config("core.symlinks", "false"));
        twins.Reference.Setup("switch", "topic");

        Assert.Equal("", twins.Subject.PCheckout(WithoutPrivilege, "switch", "-q", "topic").AssertSuccess().Error);

        twins.AssertSame();
    }

    [Fact]
    public void An_export_falls_back_too_but_changes_no_setting()
    {
        using var repo = WithLinks(TestRepo.Create()).Config("core.symlinks", "true");

        repo.PCheckout(WithoutPrivilege, "export", "topic", "../out").AssertExit(0, "plain files");

        Assert.Equal(("v1.txt", "true"), (repo.Read("../out/latest"), repo.GitText("config", "core.symlinks")));
    }

    [Fact]
    public void The_attribute_and_then_the_tree_say_whether_a_link_is_to_a_folder()
    {
        (string Link, string Target)[] toFolders =
        [
            ("a-folder", "src"),
            ("a-chain", "a-folder"),
            ("a-through", "a-chain/lib"),
            ("src/lib/up", "../.."),
            ("src/self", "."),
            ("a-module", "sub"),
            ("a-slash", "later/"),
            ("an-untracked", "build"),
            ("a-sibling", "../sibling"),
            ("forced.d", "nowhere"),
            ("forced.dd", "/abs"),
        ];
        (string Link, string Target)[] toFiles =
        [
            ("b-file", "src/lib/x.c"),
            ("b-chain", "./b-file"),
            ("b-dangling", "nowhere"),
            ("b-loop", "b-loop"),
            ("b-prefix", "sr"),
            ("b-absolute", "/tmp"),
            ("b-outside", "../nowhere"), ("forced.f", "src"),
        ];
        using var repo = TestRepo.Create().Write("build/out", "").Write("../sibling/file", "");
        repo.Commit(
            "main",
            [
                ("src/lib/x.c", ""),
                ("src.c", ""),
                TestFile.Submodule("sub", new string('1', 40)),
                .. toFolders.Concat(toFiles).Select(link => TestFile.Link(link.Link, link.Target))
            ]);
        repo.Setup("read-tree", "main");
        using var workspace = Workspace.Open(new Invocation { Directory = repo.Root });
        var attributes = new Attributes(
            workspace.Repository,
            [
                (GitPath.From(".gitattributes"),
                 "*.d symlink=dir\n*.dd symlink=directory\n*.f symlink=file\n"u8.ToArray())
            ]);

        var kinds = new LinkKinds(workspace.ReadIndex().Entries, attributes, workspace.Objects, repo.Root);

        Assert.Equal(
            toFolders,
            toFolders.Concat(toFiles)
                .Where(link => kinds.Of(GitPath.From(link.Link), GitPath.From(link.Target).Span) == LinkKind.Folder));
    }

    private static TestRepo WithLinks(TestRepo repo) =>
        repo.Commit("main", ("v1.txt", "one"))
            .Commit("topic", ("v1.txt", "one"), TestFile.Link("latest", "v1.txt"), TestFile.Link("other", "a/b"))
            .Checkout("main");
}
