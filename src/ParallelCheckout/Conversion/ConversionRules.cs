using ParallelCheckout.Conversion.Filters;
using ParallelCheckout.Repository.Config;

namespace ParallelCheckout.Conversion;

/// <summary>
/// Turns a path's attributes and the line-ending settings into its <see cref="ConversionPlan"/>. Thread-safe.
/// </summary>
internal sealed class ConversionRules
{
    private readonly AttributeQuery query;
    private readonly Func<string, FilterDriver> driverNamed;
    private readonly ConversionPlan unspecified;
    private readonly bool textIsCrlf;

    public ConversionRules(GitConfig config, Attributes attributes, Func<string, FilterDriver> driverNamed)
    {
        this.driverNamed = driverNamed;
        query = attributes.Query("text", "crlf", "eol", "ident", "working-tree-encoding", "filter");

        bool input = string.Equals(config.Get("core.autocrlf"), "input", StringComparison.OrdinalIgnoreCase);
        bool autoCrlf = !input && config.GetBool("core.autocrlf") == true;
        textIsCrlf = autoCrlf || (!input && config.Get("core.eol")?.ToUpperInvariant() switch
        {
            "LF" => false,
            "CRLF" => true,
            _ => OperatingSystem.IsWindows(),
        });
        unspecified = new ConversionPlan(input || autoCrlf ? TextRule.Auto : TextRule.Never, autoCrlf);
    }

    public ConversionPlan For(GitPath path)
    {
        if (query.IsEmpty)
        {
            return unspecified;
        }

        Span<AttributeValue> values = [default, default, default, default, default, default];
        query.Get(path, values);
        var (eol, ident, encoding, filter) = (values[2], values[3], values[4], values[5]);
        if (encoding.State == AttributeState.Set)
        {
            throw CheckoutException.Fatal(
                $"the working-tree-encoding attribute of '{path}' has no value. "
                + "Name one, as in working-tree-encoding=UTF-16LE-BOM.");
        }

        var stated = Stated(values[0]) ?? Stated(values[1]);
        bool eolGiven = stated?.Text != TextRule.Never && eol.Text is "lf" or "crlf";
        var plan = (eolGiven
            ? new ConversionPlan(stated?.Text ?? TextRule.Always, eol.Text == "crlf")
            : stated ?? unspecified) with
        {
            Encoding = encoding.Text is { Length: > 0 } name && !WorkTreeEncoding.IsUtf8(name) ? name : null,
            Filter = filter.Text is null ? null : driverNamed(filter.Text),
        };
        if (ident.State != AttributeState.Set)
        {
            return plan;
        }

        bool guesses = plan.Text == TextRule.Auto && (plan.Crlf || (stated is not null && !eolGiven));
        return plan with
        {
            Ident = guesses || plan.Encoding is not null || plan.Filter is { IsConfigured: true }
                ? IdentDialect.WholeFile
                : IdentDialect.Streamed
        };
    }

    /// <summary>What <c>text</c>, or its old name <c>crlf</c>, says; null for nothing that git knows.</summary>
    private ConversionPlan? Stated(AttributeValue value) => value switch
    {
        { State: AttributeState.Set } => new(TextRule.Always, textIsCrlf),
        { State: AttributeState.Unset } => new(TextRule.Never, Crlf: false),
        { Text: "auto" } => new(TextRule.Auto, textIsCrlf),
        { Text: "input" } => new(TextRule.Always, Crlf: false),
        _ => null,
    };
}
