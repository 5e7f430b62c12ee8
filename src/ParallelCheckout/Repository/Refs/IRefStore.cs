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

    /// <summary>Moves the ref that the name ends at.</summary>
    void Set(string name, ObjectId id, string message);

    void AttachHead(string branch, string message);

    void DetachHead(ObjectId id, string message);

    /// <summary>Removes a ref, if it exists, with its log.</summary>
    void Delete(string name);

    /// <summary>Removes those that exist of refs such as CHERRY_PICK_HEAD, which are never packed.</summary>
    void DeleteRootRefs(params string[] names);

    /// <summary>The file whose existence means that another program is writing the ref.</summary>
    string LockFile(string name);
}
