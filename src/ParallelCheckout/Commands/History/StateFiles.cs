using ParallelCheckout.Objects;
using ParallelCheckout.Repository;

namespace ParallelCheckout.Commands.History;

/// <summary>The files below the git directory in which a stopped command waits, by their relative names.</summary>
internal static class StateFiles
{
    public static string PathOf(IRepository repository, string name) => Path.Join(repository.Layout.GitDirectory, name);

    public static bool Exists(IRepository repository, string name) => Path.Exists(PathOf(repository, name));

    public static string? Read(IRepository repository, string name) => TextFiles.Read(PathOf(repository, name));

    public static string? ReadLine(IRepository repository, string name) => TextFiles.ReadLine(PathOf(repository, name));

    /// <summary>None when the file is missing or empty, or holds the id of all zeros.</summary>
    public static ObjectId ReadId(IRepository repository, string name)
    {
        string text = ReadLine(repository, name) ?? "";
        if (text.TrimEnd('0') == "")
        {
            return default;
        }

        return ObjectId.TryParse(text, out var id) ? id : throw Damaged(repository, name);
    }

    public static CheckoutException Damaged(IRepository repository, string name) => CheckoutException.Fatal(
        $"'{PathOf(repository, name)}' is missing or damaged. The command's --quit forgets it and keeps your files.");

    /// <summary>The text between double quotes, as both a configuration file and a list of options take it.</summary>
    public static string Quote(string text) =>
        $"\"{text.Replace(@"\", @"\\", StringComparison.Ordinal).Replace("\"", "\\\"", StringComparison.Ordinal)}\"";

    /// <summary>Git stores the choice as two flags.</summary>
    public static Redundant RedundantFrom(bool drops, bool keeps) => (drops, keeps) switch
    {
        (_, true) => Redundant.Keep,
        (true, _) => Redundant.Drop,
        _ => Redundant.Stop,
    };
}
