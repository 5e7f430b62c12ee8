using System.Text;
using CsCheck;
using ParallelCheckout.Conversion;
using ParallelCheckout.Objects;
using ParallelCheckout.Repository;
using ParallelCheckout.Tests.Patterns;

namespace ParallelCheckout.Tests.Conversion;

/// <summary>Each combination of attributes has a folder, which holds each of the contents.</summary>
public class ConverterTests
{
    private static readonly string[] Combinations =
    [
        .. from text in new[]
        {
            "", "text", "-text", "text=auto", "text=input", "text=odd -crlf", "crlf", "crlf=input", "binary"
        }
           from eol in new[] { "", "eol=lf", "eol=crlf" }
           from ident in new[] { "", "ident" }
           select $"{text} {eol} {ident}",
    ];

    private static readonly Gen<string> Content = Gen.OneOf(
        RandomRules.Joined(0, 40, "\n", "\n", "word ", "a longer piece of a line", "é\t"),
        RandomRules.Joined(0, 12, "\n", "\r\n", "\r\n", "a longer piece of a line", "$Id$"),
        RandomRules.Joined(0, 8, "\n", "\r\n", "\r", "\0", "\x01", "\x1a", "\x7f", "\e", "a", new string('b', 127)),
        RandomRules.Joined(1, 12, "$Id$", "$Id:", "$Id: ", "$", " $", "$I", "Id", "x", " ", "\t", "\n", "\r\n"));

    [Theory]
    [InlineData(1, "core.autocrlf=false", "core.eol=native")]
    [InlineData(2, "core.autocrlf=false", "core.eol=crlf")]
    [InlineData(3, "core.autocrlf=true", "core.eol=lf")]
    [InlineData(4, "core.autocrlf=input", "core.eol=crlf")]
    public void Random_content_converts_as_in_git_in_both_directions(uint seed, string autoCrlf, string eol) =>
        AssertSameAsGit(
            Combinations, Content.Array[Combinations.Length * 16].Draw(seed).Chunk(16).ToArray(), autoCrlf, eol);

    [Fact]
    public void Line_endings_and_keywords_that_straddle_two_pieces_convert_as_in_git()
    {
        string[] contents =
        [
            .. new[] { 1, 2, 6 }
                .Select(before =>
                    $"{new string('x', Chunks.MaxLength - before)}{(before == 1 ? "\r\n" : "$Id: old $\n")}end\n"),
            string.Concat(Enumerable.Repeat("$Id$ and the rest of a line that fills a temporary file\n", 170_000)),
        ];

        AssertSameAsGit(["text ident", "text=auto"], [contents, contents[..2]], "core.autocrlf=true");
    }

    [Fact]
    public void A_megabyte_of_line_feeds_is_one_write()
    {
        using var writes = new WriteLog();

        LineEndings.ToCrlf(new Blob(Encoding.ASCII.GetBytes(new string('\n', Chunks.MaxLength))), writes);

        Assert.Equal([2 * Chunks.MaxLength], writes.Lengths);
    }

    /// <summary>
    /// The same contents serve as blobs to write and, shifted by one, as edited files to hash against those blobs.
    /// </summary>
    private static void AssertSameAsGit(string[] combinations, string[][] contents, params string[] settings)
    {
        string rules = string.Concat(combinations.Select((combination, i) => $"{i}/* {combination}\n"));
        var files = contents.SelectMany(
            (group, i) => group.Select((content, j) => (Path: $"{i}/{j}", Content: Encoding.UTF8.GetBytes(content))))
            .ToArray();
        string[] git = ["-c", "core.safecrlf=false", .. settings.SelectMany(setting => new[] { "-c", setting })];
        using var repo = TestRepo.Create()
            .Commit("main", [(".gitattributes", rules), .. files.Select(file => (TestFile)file)])
            .Setup([.. git, "checkout", "-qf", "main"]);
        var repository = Repositories.Open(new Invocation { Directory = repo.Root, Settings = settings });
        using var converter = new Converter(
            repository,
            new Attributes(repository, [(GitPath.From(".gitattributes"), Encoding.UTF8.GetBytes(rules))]),
            new Feedback(),
            default);
        using var objects = ObjectStore.Open(repository.Layout.ObjectsDirectory, repository.Format);
        using var reader = objects.NewReader();
        var hashes = new List<string>();
        foreach (var (i, (path, content)) in files.Index())
        {
            var id = repository.Format.Hash(ObjectType.Blob, content);
            using MemoryStream whole = new(), streamed = new();
            converter.Write(GitPath.From(path), id, new Blob(content), whole);
            converter.Write(
                GitPath.From(path), id, new Blob(content.Length, () => new MemoryStream(content)), streamed);
            byte[] expected = repo.ReadBytes(path);
            Assert.True(
                expected.AsSpan().SequenceEqual(whole.ToArray()),
                $"{path}: {Show(content)} gave {Show(whole.ToArray())}, not {Show(expected)}");
            Assert.Equal(expected, streamed.ToArray());

            byte[] onDisk = i % 2 == 0 ? expected : files[i - 1].Content;
            repo.Write(path, onDisk);
            File.SetLastWriteTimeUtc(repo.PathOf(path), DateTime.UnixEpoch.AddDays(1));
            hashes.Add($"{converter.HashAsBlob(GitPath.From(path), new MemoryStream(onDisk), id, reader)} {path}");
        }

        var added = repo.Setup([.. git, "add", "-u"]).GitText("ls-files", "--format=%(objectname) %(path)").Split('\n');
        Assert.Empty(hashes.Except(added));

        static string Show(byte[] bytes) => new GitPath(bytes, 0, Math.Min(bytes.Length, 400)).ToString();
    }

    private sealed class WriteLog : WriteOnlyStream
    {
        public List<int> Lengths { get; } = [];

        public override void Write(ReadOnlySpan<byte> buffer) => Lengths.Add(buffer.Length);
    }
}
