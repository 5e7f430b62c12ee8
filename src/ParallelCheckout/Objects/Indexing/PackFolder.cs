using ParallelCheckout.FileSystem;

namespace ParallelCheckout.Objects.Indexing;

/// <summary>The files that go with a new pack.</summary>
/// <param name="Keep">The text of a .keep file, which guards the pack until refs point into it; null for none.</param>
/// <param name="IsPromisor">The pack of a partial clone may name objects that it lacks.</param>
internal sealed record PackCompanions(string? Keep = null, bool IsPromisor = false, bool HasReverseIndex = true);

/// <summary>Puts a proven pack in its place, by git's names and in git's order: readers go by the index.</summary>
internal static class PackFolder
{
    public static void Install(
        string temporaryPack, ObjectId name, IndexFiles index, PackCompanions companions, WritePolicy policy)
    {
        string folder = Path.GetDirectoryName(temporaryPack)!;
        string stem = Path.Join(folder, $"pack-{name}");
        if (companions.Keep is { } reason)
        {
            WriteMark($"{stem}.keep", reason);
        }

        if (companions.IsPromisor)
        {
            WriteMark($"{stem}.promisor", "");
        }

        Rename(temporaryPack, $"{stem}.pack");
        if (companions.HasReverseIndex)
        {
            Rename(WriteTemporary(folder, "rev", index.WriteReverseIndex, policy), $"{stem}.rev");
        }

        Rename(WriteTemporary(folder, "idx", index.WriteIndex, policy), $"{stem}.idx");
    }

    private static void WriteMark(string path, string text)
    {
        using var file = new StreamWriter(OwnFiles.Create(path, UnixFileMode.UserRead | UnixFileMode.UserWrite));
        file.Write(text.Length > 0 ? text + "\n" : "");
    }

    private static string WriteTemporary(string folder, string kind, Action<Stream> write, WritePolicy policy)
    {
        using var file = policy.CreateObjectFile(folder, kind);
        write(file);
        policy.Flush(file, Flushed.PackMetadata);
        return file.Name;
    }

    private static void Rename(string temporary, string path)
    {
        OwnFiles.Replace(temporary, path);
        if (OperatingSystem.IsWindows())
        {
            File.SetAttributes(path, File.GetAttributes(path) | FileAttributes.ReadOnly);
        }
    }
}
