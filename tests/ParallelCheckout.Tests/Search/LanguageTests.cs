namespace ParallelCheckout.Tests.Search;

public sealed class LanguageTests
{
    // A '¦' ends a line.
    private static readonly Dictionary<string, string> Samples = new()
    {
        ["cpp"] =
            "#define A 1¦static int f(void)¦{¦out: /* done */¦    g();¦}¦public:¦::ns::T h()¦_Bool x;¦A::A() :¦$x",
        ["csharp"] = "using System;¦namespace A.B¦{¦    public sealed class C : "
            + "D¦    {¦        private int x = 1;¦        public int P¦        {¦        public C(int a)"
            + "¦        public async Task<List<int>> M(int a,¦            if (a > 0)¦            else if "
            + "(b)¦            var y = F(a);¦            return F(a,¦            foreach (var i in j)¦    enum E",
        ["java"] = "import a.B;¦public final class A {¦    private int x = 1;¦    public static List<String> f(int a) "
            + "{¦        if (a) {¦        g(a);¦        return h(a,¦    record R(int a) {",
        ["golang"] = "package a¦type T struct {¦type N int¦func (t T) F() {¦\tx := 1¦type I interface {",
        ["python"] = "import a¦class A:¦    def f(self):¦        define = 1¦async def g():",
        ["ruby"] = "require 'a'¦module M¦  class A¦    def f¦      defer¦    end",
        ["rust"] = "use a::b;¦mod c;¦pub(crate) struct S {¦impl<T> S {¦    pub async fn f() {¦        let x = 1;¦    "
            + "fn g();¦macro_rules! m {",
        ["php"] = "<?php¦final class A {¦    public static function f() {¦        $x = 1;¦interface I",
        ["markdown"] = "# A¦text¦  ### B¦#tag¦    # code¦####### seven",
        ["html"] = "<body>¦  <h1>A</h1>¦<hr>¦<H2 id=\"b\">B</H2>",
    };

    [Fact]
    public void Function_lines_are_the_ones_that_git_finds()
    {
        using var repo = TestRepo.Create()
            .Commit(
                "main",
                Samples.Select(sample =>
                    (TestFile)(sample.Key, $"{sample.Value}¦".Replace("¦", "\n@@\n", StringComparison.Ordinal))))
            .Write(".gitattributes", string.Concat(Samples.Keys.Select(name => $"{name} diff={name}\n")));
        Needs.GitVersion(2, 46);

        Assert.All(Samples.Keys, name =>
            Assert.Contains($"main:{name}=", GrepCorpus.Compare(repo, "grep", "-p", "@@", "main", "--", name).Output));
    }

    [Fact]
    public void A_built_in_driver_without_a_rule_here_is_refused_by_name_until_it_is_given_one()
    {
        using var repo = TestRepo.Create()
            .Commit("main", (".gitattributes", "a diff=ada\n"), ("a", " procedure P\nalpha\n"))
            .Checkout("main");

        repo.PCheckout("grep", "-p", "alpha").AssertExit(129, "diff.ada.xfuncname");
        GrepCorpus.Compare(repo, "grep", "alpha").AssertSuccess();
        GrepCorpus.Compare(repo, "-c", "diff.ada.xfuncname=procedure", "grep", "-p", "alpha").AssertSuccess();
    }
}
