using System.CommandLine;
using ParallelCheckout.Commands.Cloning;
using ParallelCheckout.Repository.Transport;

namespace ParallelCheckout.Cli.Commands;

internal sealed class CloneCommand : WritingCommand
{
    private readonly Option depth, noCheckout, sparse, shallowSubmodules, jobs;
    private readonly Option[] download;

    public CloneCommand()
        : base("clone", "url [folder]", "Download a repository and check it out.")
    {
        depth = Valued("n", "Download only this many commits.", "--depth");
        download =
        [
            depth,
            Valued("name", "Check out this branch or tag.", "--branch", "-b"),
            Valued("name", "Download and check out this ref or commit alone.", "--revision"),
            Valued("date", "Download no commit older than this.", "--shallow-since"),
            Valued("ref", "Download no commit that this ref reaches.", "--shallow-exclude"),
            Flag("Download one branch only.", "--single-branch"),
            Flag("Download every branch even with --depth.", "--no-single-branch"),
            Flag("Download no tags.", "--no-tags"),
            Valued("spec", "Leave objects out until they are needed, as in blob:none.", "--filter"),
            Valued("name", "Call the remote this instead of origin.", "--origin", "-o"),
            Valued("key=value", "Put this setting in the new repository.", "--config", "-c"),
            Valued("repository", "Borrow objects from this local repository.", "--reference"),
            Valued("repository", "The same, if it exists.", "--reference-if-able"),
            Flag("Copy the borrowed objects.", "--dissociate"),
            Flag("Borrow all objects from a local source.", "--shared", "-s"),
            Flag("Link to a local source's object files (the default).", "--local", "-l"),
            Flag("Treat a local source like a remote one.", "--no-local"),
            Flag("Copy a local source's object files.", "--no-hardlinks"),
            Flag("Fail if the source is shallow.", "--reject-shallow"),
            Flag("Make a repository without a work tree.", "--bare"),
            Flag("The same, with every ref of the source.", "--mirror"),
            Valued("folder", "Keep the repository apart from the work tree.", "--separate-git-dir"),
            Valued("folder", "Start the repository from this template.", "--template"),
            Valued("files|reftable", "How to store refs.", "--ref-format"),
            Valued("command", "Run this on the other side of an SSH connection.", "--upload-pack", "-u"),
            Valued("text", "Send this option to the server.", "--server-option"),
            Valued("uri", "Start from this bundle.", "--bundle-uri"),
            Flag("Use IPv4 only.", "--ipv4", "-4"),
            Flag("Use IPv6 only.", "--ipv6", "-6"),
        ];
        noCheckout = Flag("Write no files.", "--no-checkout", "-n");
        sparse = Flag("Start with only the files at the top.", "--sparse");
        DeclareSubmodules("Clone the submodules too, and theirs.", "--recursive");
        shallowSubmodules = Flag("Download one commit of each submodule.", "--shallow-submodules");
        jobs = Valued("n", "Clone this many submodules at once (8).", "--jobs", "-j");
    }

    protected override string[] Examples =>
        [
            "clone https://example.com/project.git",
            "clone --depth 1 -b v2.0 https://example.com/project.git v2",
            "clone --filter=blob:none --sparse git@example.com:big.git"
        ];

    protected override Route<CheckoutReport> Choose(CommandLine line, Session session)
    {
        string[] operands = line.AllOperands(1, 2);
        line.Number(depth, 1);
        if (Environment.GetEnvironmentVariable("GIT_WORK_TREE") is not null)
        {
            return Route.Gits("A clone with GIT_WORK_TREE set");
        }

        var source = new CloneSource(operands[0], line.Forwarded(download));
        var submodules = new SubmoduleRequest
        {
            Initializes = true,
            IsRecursive = true,
            Depth = line.Has(shallowSubmodules) ? 1 : null,
            IsSingleBranch = source.IsSingleBranch,
            Jobs = line.Number(jobs, 0),
        };
        var request = new CloneRequest(source, operands.ElementAtOrDefault(1))
        {
            ChecksOut = !line.Has(noCheckout),
            IsSparse = line.Has(sparse),
            Submodules = session.Invocation.RecursesIntoSubmodules == true ? submodules : null,
        };
        return Route.Ours(() => Clone.Run(session.Invocation, request));
    }
}
