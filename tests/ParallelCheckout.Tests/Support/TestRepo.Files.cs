using System.Text;

namespace ParallelCheckout.Tests.Support;

// The work tree, changed as a user would change it.
internal sealed partial class TestRepo
{
    public string Read(string path) => Encoding.UTF8.GetString(ReadBytes(path));

    public byte[] ReadBytes(string path) => File.ReadAllBytes(PathOf(path));

    /// <summary>Whether anything has this name, a dangling link included.</summary>
    public bool Exists(string path) => Path.Exists(PathOf(path));

    public TestRepo Write(string path, string content) => Write(path, Encoding.UTF8.GetBytes(content));

    public TestRepo Write(string path, byte[] content)
    {
        File.WriteAllBytes(WithFolder(path), content);
        return this;
    }

    public TestRepo WriteExecutable(string path, string content)
    {
        Write(path, content);
        if (!OperatingSystem.IsWindows())
        {
            File.SetUnixFileMode(PathOf(path), File.GetUnixFileMode(PathOf(path)) | UnixFileMode.UserExecute);
        }

        return this;
    }

    public TestRepo Hook(string name, string script) => WriteExecutable($".git/hooks/{name}", $"#!/bin/sh\n{script}\n");

    public TestRepo Link(string path, string target)
    {
        Needs.Symlinks();
        File.CreateSymbolicLink(WithFolder(path), target);
        return this;
    }

    /// <summary>Removes a file, a link or a whole folder.</summary>
    public TestRepo Delete(string path)
    {
        if (new DirectoryInfo(PathOf(path)) is { Exists: true, LinkTarget: null })
        {
            Sandbox.Delete(PathOf(path));
        }
        else
        {
            File.Delete(PathOf(path));
        }

        return this;
    }

    /// <summary>
    /// A copy of the whole folder. Its files are new, so the index's stat data no longer matches them.
    /// </summary>
    public TestRepo Copy()
    {
        var copy = Empty();
        CopyFolder(new DirectoryInfo(Root), copy.Root);
        return copy;
    }

    private static void CopyFolder(DirectoryInfo source, string destination)
    {
        foreach (var item in source.EnumerateFileSystemInfos())
        {
            string path = Path.Combine(destination, item.Name);
            if (item.LinkTarget is { } target)
            {
                File.CreateSymbolicLink(path, target);
            }
            else if (item is DirectoryInfo folder)
            {
                CopyFolder(folder, Directory.CreateDirectory(path).FullName);
            }
            else
            {
                File.Copy(item.FullName, path);
            }
        }
    }

    private string WithFolder(string path)
    {
        Directory.CreateDirectory(Path.GetDirectoryName(PathOf(path))!);
        return PathOf(path);
    }
}
