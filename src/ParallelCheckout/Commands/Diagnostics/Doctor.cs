using ParallelCheckout.Repository;
using ParallelCheckout.WorkTree;

namespace ParallelCheckout.Commands.Diagnostics;

/// <summary>What is slow or broken on this machine and, when there is one, in this repository.</summary>
internal static class Doctor
{
    public static List<Diagnosis> Run(Invocation invocation, bool fixes)
    {
        var repository = Repositories.TryOpen(invocation);
        var facts = MachineFacts.Measure(repository?.Layout.Root ?? invocation.Directory, invocation);
        var report = MachineChecks.Judge(facts);
        report.Add(ShimCheck.Run());
        if (repository?.Layout.WorkTree is null)
        {
            report.Add(new("repository", Health.Note, "there is no work tree here, so only the machine was examined"));
            return report;
        }

        using var workspace = new Workspace(invocation, repository);
        return [.. report, .. new RepositoryChecks(workspace, facts, fixes).Run()];
    }
}
