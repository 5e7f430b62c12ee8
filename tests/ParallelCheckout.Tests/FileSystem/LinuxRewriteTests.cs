using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Tests.FileSystem;

/// <summary>What only Linux adds to <see cref="RewriteTests"/>.</summary>
public sealed class LinuxRewriteTests : IDisposable
{
    private static readonly GitPath Name = GitPath.From("file");

    private readonly TestRepo disk = TestRepo.Empty().Write("file", "echo started; read line; echo old\n");
    private readonly IWorkTree tree;

    public LinuxRewriteTests()
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Runs only on Linux.");
        tree = WorkTrees.Open(disk.Root);
    }

    public void Dispose()
    {
        tree.Dispose();
        disk.Dispose();
    }

    [Theory]
    [InlineData("chmod 600 file")]
    [InlineData("chmod +x file")]
    [InlineData("chmod g+s file")]
    [InlineData("mv file target && ln -s target file")]
    [InlineData("rm file && mkfifo file")]
    public void What_differs_from_a_new_file_is_left(string change)
    {
        Shell(change);

        Assert.Null(TryRewrite());
    }

    [Theory]
    [InlineData("chown 12345 file")]
    [InlineData("chgrp 12345 file")]
    public void Another_owners_file_is_left(string change)
    {
        Needs.Root();
        Shell(change);

        Assert.Null(TryRewrite());
    }

    [Fact]
    public void A_file_with_an_extended_attribute_is_left()
    {
        Shell($"'{Needs.Program("setfattr")}' -n user.origin -v web file");

        Assert.Null(TryRewrite());
    }

    [Fact]
    public void Only_an_executable_becomes_one()
    {
        Needs.Rewriting();
        Assert.Null(TryRewrite(executable: true));
        Shell("chmod +x file");

        using var file = TryRewrite(executable: true);

        Assert.NotNull(file);
    }

    [Fact]
    public void A_script_that_is_running_is_left()
    {
        using var script = RunResult.Start("sh", disk.Root, ["file"]);
        Assert.Equal("started", script.StandardOutput.ReadLine());

        Assert.Null(TryRewrite());

        Assert.Equal("old\n", RunResult.Of(script).Output);
    }

    [Fact]
    public void A_reader_that_comes_meanwhile_waits_for_the_whole_new_content()
    {
        Needs.Rewriting();
        using var file = TryRewrite()!;
        file.Write("first half, "u8);
        using var reader = RunResult.Start("cat", disk.Root, ["file"]);

        // The kernel lists the lease as breaking once it has signalled us.
        string inode = $":{tree.Identify(Name)!.Value.Number} ";
        SpinWait.SpinUntil(() => reader.HasExited || File.ReadLines("/proc/locks").Any(
            line =>
                line.Contains("BREAKING", StringComparison.Ordinal) && line.Contains(inode, StringComparison.Ordinal)));
        file.Write("second half"u8);
        file.Commit();

        Assert.Equal("first half, second half", RunResult.Of(reader).Output);
    }

    private NewFile? TryRewrite(bool executable = false) => tree.TryRewrite(Name, tree.Stat(Name).Stat, executable);

    private void Shell(string command) => RunResult.Of("sh", disk.Root, ["-c", command]).AssertSuccess();
}
