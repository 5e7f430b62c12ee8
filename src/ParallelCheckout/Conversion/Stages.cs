using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Objects;
using ParallelCheckout.Processes;

namespace ParallelCheckout.Conversion;

/// <summary>
/// Takes one file through its conversions, in git's order. The content it returns lives until it is disposed.
/// </summary>
internal sealed class Stages(GitPath path, ConversionPlan plan, Feedback feedback, CancellationToken cancellation)
    : IDisposable
{
    private readonly List<Spool> spools = [];
    private bool isUnconverted;

    /// <summary>Everything on the way to the disk but the filter, which comes last.</summary>
    public Blob BeforeSmudge(ObjectId id, Blob content)
    {
        content = Rewritten(content, plan.Ident.HasValue, (from, to) => Ident.Expand(from, id, plan.Ident!.Value, to));
        content = Rewritten(content, plan.AddsCarriageReturns(content), LineEndings.ToCrlf);
        return Transcode(content, FilterDirection.Smudge);
    }

    /// <summary>Where an optional filter fails, the content passes unfiltered.</summary>
    public Blob Filter(FilterRequest request, Blob content)
    {
        var output = NewSpool();
        return plan.Filter!.Apply(request, content, output) ? output.Content : content;
    }

    /// <summary>What follows the clean filter on the way to the repository.</summary>
    public Blob Decode(Blob content) => Transcode(content, FilterDirection.Clean);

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
    private Blob Transcode(Blob content, FilterDirection direction)
    {
        if (plan.Encoding is not { } name || content.Length == 0)
        {
            return content;
        }

        var (output, encoding) = (NewSpool(), WorkTreeEncoding.Named(name));
        bool encodes = direction == FilterDirection.Smudge;
        if ((encodes ? encoding?.TryEncode(content, output) : encoding?.TryDecode(content, output)) == true
            || ((encoding is null || name.Contains('/'))
                && Programs.Find("git") is not null
                && GitIconv.TryConvert(name, direction, content, output = NewSpool(), cancellation)))
        {
            return output.Content;
        }

        isUnconverted = true;
        feedback.Warn(
            $"'{path}' was not converted {(encodes ? "to" : "from")} {name}: its content does not fit, "
            + "or there is no such encoding. Check its working-tree-encoding attribute.");
        return content;
    }
}
