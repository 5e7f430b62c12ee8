namespace ParallelCheckout.Tests;

public sealed class GitPathTests
{
    [Fact]
    public void A_path_splits_into_its_folder_and_name()
    {
        var path = GitPath.From("a/b/c.txt");

        Assert.Equal(GitPath.From("a/b"), path.Parent);
        Assert.Equal("c.txt"u8, path.Name);
        Assert.True(path.IsInside(GitPath.From("a")));
        Assert.False(GitPath.From("ab/c").IsInside(GitPath.From("a")));
    }

    [Fact]
    public void Control_characters_and_bytes_that_are_not_text_are_quoted_for_display()
    {
        Assert.Equal("café", GitPath.From("café").ToString());
        Assert.Equal(
            "\"a\\033[2J\\377\"", new GitPath([(byte)'a', 27, (byte)'[', (byte)'2', (byte)'J', 255]).ToString());
    }
}
