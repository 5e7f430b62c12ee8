using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace ParallelCheckout.FileSystem.Unix;

internal enum Lookup
{
    /// <summary>The kernel resolves a path in one call, if it can do so without following links.</summary>
    WholePath,
    ByComponent,
}

/// <summary>
/// Reaches paths below a root without passing a link, and keeps the last folder open. It serves one thread.
/// Results are descriptors or negated error numbers.
/// </summary>
internal sealed unsafe class FolderCursor : IDisposable
{
    /// <summary>Linux takes no longer path in one call, and no file system a longer name.</summary>
    private const int PathMax = 4096;

    private readonly Kernel kernel = Kernel.Current;
    private readonly SafeFileHandle rootHandle;
    private readonly int root;
    private readonly Lookup lookup;
    private byte* text;
    private GitPath folder;
    private int descriptor;

    public FolderCursor(SafeFileHandle rootHandle, Lookup lookup)
    {
        bool added = false;
        rootHandle.DangerousAddRef(ref added);
        this.rootHandle = rootHandle;
        this.lookup = lookup;
        descriptor = root = (int)rootHandle.DangerousGetHandle();
        text = (byte*)NativeMemory.Alloc(PathMax);
    }

    public FolderCursor Fork() => new(rootHandle, lookup);

    /// <summary>
    /// Opens the path itself; the caller closes it. One call however far the path is from the last one, where
    /// the kernel allows.
    /// </summary>
    public int Open(GitPath path, OpenFor purpose, int mode = 0)
    {
        if (path.Parent != folder && !path.IsRoot && IsOneCall(path) && WorkTrees.StaysInside(path))
        {
            return kernel.OpenBeneath(root, Terminate(path.Span), purpose, mode);
        }

        int parent = Enter(path, out byte* name);
        return parent < 0 ? parent : kernel.Open(parent, name, purpose, mode);
    }

    /// <summary>The folder that holds the path, and the name in it. Both are good until the next call.</summary>
    public int Enter(GitPath path, out byte* name)
    {
        int vetted = !folder.IsRoot && path.IsInside(folder) ? folder.Length + 1 : 0;
        int parent = WorkTrees.StaysInside(path, vetted) ? MoveTo(path.Parent) : -(int)Errno.EINVAL;
        name = Terminate(path.IsRoot ? "."u8 : path.Name);
        return parent;
    }

    public void Dispose()
    {
        if (text is not null)
        {
            Remember(default, root);
            NativeMemory.Free(text);
            text = null;
            rootHandle.DangerousRelease();
        }
    }

    private bool IsOneCall(GitPath path) => lookup == Lookup.WholePath && path.Length < PathMax;

    private int MoveTo(GitPath target)
    {
        if (target != folder && !target.IsRoot && IsOneCall(target))
        {
            return Remember(target, kernel.OpenBeneath(root, Terminate(target.Span), OpenFor.Passing));
        }

        if (target != folder && !target.IsInside(folder))
        {
            Remember(default, root);
        }

        int result = descriptor;
        while (result >= 0 && folder.Length < target.Length)
        {
            int start = folder.IsRoot ? 0 : folder.Length + 1;
            int length = target.Span[start..].IndexOf(GitPath.Separator);
            var next = length < 0 ? target : target.Prefix(start + length);
            result = Remember(next, kernel.Open(descriptor, Terminate(next.Name), OpenFor.Passing));
        }

        return result;
    }

    private int Remember(GitPath path, int opened)
    {
        if (opened >= 0)
        {
            if (descriptor != root)
            {
                _ = Libc.close(descriptor);
            }

            folder = path;
            descriptor = opened;
        }

        return opened;
    }

    /// <summary>A name that has to be cut to fit is still too long for the kernel, which then says so.</summary>
    private byte* Terminate(ReadOnlySpan<byte> name)
    {
        ObjectDisposedException.ThrowIf(text is null, this);
        int length = Math.Min(name.Length, PathMax - 1);
        name[..length].CopyTo(new Span<byte>(text, PathMax));
        text[length] = 0;
        return text;
    }
}
