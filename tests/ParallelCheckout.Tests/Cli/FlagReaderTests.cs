using System.Text;
using CsCheck;
using ParallelCheckout.Cli;
using ParallelCheckout.Cli.Commands;
using ParallelCheckout.Tests.Commands;

namespace ParallelCheckout.Tests.Cli;

public sealed class FlagReaderTests(Branches branches) : IClassFixture<Branches>
{
    private static readonly string[] Words =
    [
        "-q", "-m", "-S", "-qm", "-qS", "-mq", "-m=", "-x", "--quiet", "--quiet=", "--qu", "--message", "--mess=a=b",
        "--me", "--merge", "--sign", "--sign=", "--s=k", "--", "-", "", "a", "@a", "a:b",
    ];

    [Fact]
    public void Flags_are_read_as_git_reads_them()
    {
        byte[] declared = Encoding.UTF8.GetBytes("x\n--\nq,quiet! .\nm,message=! .\nmerge! .\nS,sign?! .\n");
        using var folder = TestRepo.Empty();

        Seeded.Check(Gen.Int[0, Words.Length - 1].Select(i => Words[i]).Array[0, 4], 200, words =>
        {
            var git = folder.GitWithInput(declared, ["rev-parse", "--parseopt", "--stuck-long", "--", .. words]);

            var read = new FlagReader(new Sample(), ["sample", .. words], new Invocation { Directory = folder.Root });

            var flags = read.Uses.Select(
                use => use.Value is null ? $" {use.Option.Name}" : $" {use.Option.Name}='{use.Value}'");
            var operands = read.Operands.Concat(read.Paths ?? []).Select(word => $" '{word}'");
            string ours = $"set --{string.Concat(flags)} --{string.Concat(operands)}\n";
            Assert.Equal(git.ExitCode == 0 ? git.Output : null, read.Problem is null ? ours : null);
        });
    }

    [Theory]
    [InlineData("switch --det v1")]
    [InlineData("checkout --no-gu --forc topic")]
    [InlineData("restore --work --sou=topic a")]
    [InlineData("switch --tr=inherit -cx topic")]
    [InlineData("reset --har topic")]
    [InlineData("checkout --end-of-options topic -- a")]
    public void Gits_spellings_are_ours(string command)
    {
        Needs.GitVersionFor(command, "checkout --end-of-options", 2, 44);
        branches.Compare("", command, 0);
    }

    [Theory]
    [InlineData("", "switch --detach --no-detach --overwrite-ignore topic", 0)]
    [InlineData("write a mine", "checkout -f --no-force --no-patch topic", 1)]
    [InlineData("write new mine", "clean -nf --no-dry-run --no-quiet", 0)]
    [InlineData("write new mine", "clean -f --no-force", 128)]
    public void A_flag_for_the_default_takes_back_its_opposite(string steps, string command, int exitCode) =>
        branches.Compare(steps, command, exitCode);

    [Theory]
    [InlineData("checkout --overw topic")]
    [InlineData("checkout --over topic -- a")]
    [InlineData("switch --d v1")]
    public void An_abbreviation_that_fits_a_flag_we_lack_or_several_is_not_guessed_at(string command)
    {
        using var repo = branches.Copy();

        repo.PCheckout(command.Split(' ')).AssertExit(129, command.Split(' ')[1]);
    }

    private sealed class Sample : OwnCommand
    {
        public Sample()
            : base("sample", "", "")
        {
            Flag("", "--quiet", "-q");
            Valued("", "", "--message", "-m");
            Flag("", "--merge");
            Optional("", "", "--sign", "-S");
        }

        protected override string[] Examples => [];

        protected override int Run(CommandLine line, Session session) => 0;
    }
}
