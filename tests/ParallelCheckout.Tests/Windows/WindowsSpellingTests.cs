using ParallelCheckout.FileSystem.Windows;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Tests.Windows;

/// <summary>Rules of Windows and of Git for Windows that need neither to be tried.</summary>
public sealed class WindowsSpellingTests
{
    [Theory]
    [InlineData("cmd/git.exe")]
    [InlineData("bin/git.exe")]
    [InlineData("clangarm64/bin/git.exe")]
    [InlineData("clangarm64/libexec/git-core/git.exe")]
    public void Each_git_exe_of_an_installation_leads_to_its_folders(string git)
    {
        using var root = TestRepo.Empty().Write("cmd/git.exe", "").Write("clangarm64/bin/git.exe", "");

        Assert.Equal(root.Root, GitForWindowsLayout.RootOf(root.PathOf(git)));
        Assert.Equal(
            [root.PathOf("clangarm64/bin"), root.PathOf("usr/bin")], GitForWindowsLayout.ToolFolders(root.Root));
        Assert.Null(GitForWindowsLayout.RootOf(root.PathOf("../shims/git.exe")));
    }

    [Theory]
    [InlineData("#!/bin/sh\n", "sh")]
    [InlineData("#! /usr/local/bin/bash -e\r\n", "bash")]
    [InlineData("#!/usr/bin/env python3\n", "env")]
    [InlineData("#!C:/Program Files/Python/python.exe\n", "python.exe")]
    [InlineData("#!C:\\Tools\\node.exe\n", "node.exe")]
    [InlineData("#!sh\n", null)]
    [InlineData("#!/bin/\n", null)]
    [InlineData("#!/bin/sh", null)]
    [InlineData("echo /bin/sh\n", null)]
    public void A_script_is_run_by_the_base_name_in_its_first_line(string script, string? interpreter) =>
        Assert.Equal(interpreter, GitForWindowsLayout.Interpreter(script));

    [Theory]
    [InlineData(@"\\host\share\x", @"\\host")]
    [InlineData("//host/share", @"\\host")]
    [InlineData(@"/\host@80/share", @"\\host@80")]
    [InlineData(@"\\?\UNC\host\share", @"\\?\UNC\host\share")]
    [InlineData("//./UNC/host/share", @"\\.\UNC\host\share")]
    [InlineData(@"\??\UNC\host\share", @"\??\UNC\host\share")]
    [InlineData(@"C:\host\share", null)]
    [InlineData(@"\host\share", null)]
    [InlineData(@"..\\host", null)]
    public void Every_spelling_of_a_server_is_seen(string path, string? server) =>
        Assert.Equal(server, WindowsPaths.Server(path));
}
