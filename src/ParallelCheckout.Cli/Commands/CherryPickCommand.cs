using System.CommandLine;
using ParallelCheckout.Commands.History;

namespace ParallelCheckout.Cli.Commands;

internal sealed class CherryPickCommand : PickCommand
{
    private readonly Option recordOrigin, fastForward, allowEmpty, empty, keepRedundant;

    public CherryPickCommand()
        : base("cherry-pick", "Copy commits onto the branch, in one checkout.")
    {
        recordOrigin = Flag("Name the original commit in the message.", "-x");
        fastForward = Flag("Take a commit as it is if its parent is HEAD.", "--ff");
        allowEmpty = Flag("Copy commits that were empty from the start.", "--allow-empty");
        empty = Valued("drop|keep|stop", "What to do with a commit that becomes empty.", "--empty");
        keepRedundant = Flag("The same as --empty=keep.", "--keep-redundant-commits");
    }

    protected override string[] Examples =>
        ["cherry-pick -x topic", "cherry-pick main..topic", "cherry-pick --continue"];

    protected override HistoryOptions Extend(CommandLine line, HistoryOptions options) => options with
    {
        RecordsOrigin = line.Has(recordOrigin),
        FastForwards = line.Has(fastForward),
        AllowsEmpty = line.Has(allowEmpty),
        Redundant = RedundantOf(line, empty) ?? (line.Has(keepRedundant) ? Redundant.Keep : null),
    };
}
