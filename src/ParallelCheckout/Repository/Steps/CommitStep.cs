namespace ParallelCheckout.Repository.Steps;

/// <summary>The journal stores these by name or number, so neither may change.</summary>
internal enum StepKind
{
    /// <summary>Name is a full ref name, or HEAD for whatever that ends at; Value is an object id.</summary>
    SetRef,

    /// <summary>Name is the branch's full name.</summary>
    AttachHead,

    /// <summary>Value is a commit's id.</summary>
    DetachHead,

    /// <summary>Name is a key of the repository's configuration.</summary>
    SetConfig,

    /// <summary>Forgets an unfinished merge, cherry-pick or revert.</summary>
    EndMerge,

    /// <summary>Name is the hook; Value holds its arguments, separated by spaces.</summary>
    RunHook,

    /// <summary>Takes back the creation of the ref Name.</summary>
    DeleteRef,

    /// <summary>Takes back the setting Name.</summary>
    UnsetConfig,

    /// <summary>Asks the checkout to take its submodules along; nothing is left to do at the end.</summary>
    UpdateSubmodules,

    /// <summary>Name is a <see cref="SparseMode"/>.</summary>
    SetSparseMode,

    /// <summary>Value is the sparse-checkout file, a character for each byte.</summary>
    SetSparseFile,
}

/// <summary>One thing to do once the files and the index are in place. Message goes to the reflog.</summary>
internal sealed record CommitStep(StepKind Kind, string Name = "", string Value = "", string Message = "");
