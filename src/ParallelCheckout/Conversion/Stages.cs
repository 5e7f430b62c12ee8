using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion;

/// <summary>
/// Takes one file through its conversions, in git's order. The content it returns lives until it is disposed.
/// </summary>
internal sealed class Stages(GitPath path, ConversionPlan plan, Feedback feedback) : IDisposable
{
    private readonly List<Spool> spools = [];
    private bool isUnconverted;

    /// <summary>Everything on the way to the disk but the filter, which comes last.</summary>
    public Blob BeforeSmudge(in ObjectId id, Blob content)
    {
        if (plan.Ident is { } dialect)
        {
            var expanded = NewSpool();
            Ident.Expand(content, id, dialect, expanded);
            content = expanded.Content;
        }

        content = Rewritten(content, plan.AddsCarriageReturns(content), LineEndings.ToCrlf);
        return Transcode(content, static (encoding, from, to) => encoding.TryEncode(from, to), "to");
    }

    /// <summary>Where an optional filter fails, the content passes unfiltered.</summary>
    public Blob Filter(FilterRequest request, Blob content)
    {
        var output = NewSpool();
        return plan.Filter!.Apply(request, content, output) ? output.Content : content;
    }

    /// <summary>What follows the clean filter on the way to the repository.</summary>
    public Blob Decode(Blob content) =>
        Transcode(content, static (encoding, from, to) => encoding.TryDecode(from, to), "from");

    /// <summary>
    /// What follows <see cref="Decode"/>. The caller has settled whether <see cref="TextRule.Auto"/> means
    /// always or never.
    /// </summary>
    public Blob Normalise(Blob content, TextRule text)
    {
        content = Rewritten(content, text == TextRule.Always, LineEndings.ToLf);
        return Rewritten(content, plan.Ident is not null, Ident.Collapse);
    }

    /// <summary>Fails, as <c>git add</c> does, where a checkout of the blob would not give the file back.</summary>
    /// <param name="content">What <see cref="Decode"/> gave.</param>
    public void RefuseLoss(Blob content, TextRule text, bool checksLineEndings)
    {
        if (isUnconverted)
        {
            throw CheckoutException.Fatal($"'{path}' cannot be saved, as it is not in its working-tree-encoding.");
        }

        if (!checksLineEndings)
        {
            return;
        }

        var stored = Rewritten(content, text == TextRule.Always, LineEndings.ToLf);
        if (Rewritten(stored, plan.AddsCarriageReturns(stored), LineEndings.ToCrlf).Length != content.Length)
        {
            throw CheckoutException.Fatal(
                $"'{path}' would come back with other line endings, which core.safecrlf forbids. Convert it first.");
        }
    }

    public void Dispose() => spools.ForEach(spool => spool.Dispose());

    private Blob Rewritten(Blob content, bool isNeeded, Action<Blob, Stream> rewrite)
    {
        if (!isNeeded)
        {
            return content;
        }

        var output = NewSpool();
        rewrite(content, output);
        return output.Content;
    }

    private Spool NewSpool()
    {
        spools.Add(new Spool());
        return spools[^1];
    }

    /// <summary>As in git, content that cannot be converted passes as it is.</summary>
    private Blob Transcode(Blob content, Func<WorkTreeEncoding, Blob, Stream, bool> convert, string direction)
    {
        if (plan.Encoding is null || content.Length == 0)
        {
            return content;
        }

        var output = NewSpool();
        var encoding = WorkTreeEncoding.Named(plan.Encoding);
        if (encoding is not null && convert(encoding, content, output))
        {
            return output.Content;
        }

        isUnconverted = true;
        string cause = encoding is null ? "pcheckout knows no such encoding" : "its content does not fit that encoding";
        feedback.Warn(
            $"'{path}' was not converted {direction} {plan.Encoding}: {cause}. "
            + "Check its working-tree-encoding attribute.");
        return content;
    }
}
