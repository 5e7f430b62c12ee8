using ParallelCheckout.Objects;

namespace ParallelCheckout.Repository.Refs;

/// <summary>A ref by its full name. The id is none when the ref does not exist.</summary>
internal sealed record Ref(string Name, ObjectId Id);

/// <summary>The refs of one work tree, with their logs. Writes leave the reflog lines that git's own would.</summary>
internal interface IRefStore
{
    /// <summary>The ref that the name ends at, after following symbolic refs.</summary>
    Ref Read(string name);

    /// <summary>The refs below a prefix that ends in a slash, sorted by name.</summary>
    List<Ref> List(string prefix);

    /// <summary>The messages of HEAD's reflog, newest first.</summary>
    IEnumerable<string> HeadLog();

    /// <summary>Creates, moves or deletes the ref that the name ends at; none stands for no ref.</summary>
    /// <exception cref="RefMovedException">It is not at <paramref name="from"/>.</exception>
    void Move(string name, ObjectId from, ObjectId to, string message);

    /// <summary>Attaches or detaches HEAD.</summary>
    /// <exception cref="RefMovedException">It is not in the place that <paramref name="from"/> names.</exception>
    void MoveHead(Head from, Head to, string message);

    /// <summary>The file whose lock means that another program is writing the ref.</summary>
    string FileToLock(string name);
}
