using ParallelCheckout.Patterns;

namespace ParallelCheckout.Conversion;

/// <summary>
/// Answers for a fixed list of attributes. It keeps only the rules that can set one of them, directly or through
/// a macro, so all the others cost nothing. Immutable, and a look-up allocates nothing.
/// </summary>
internal sealed class AttributeQuery
{
    /// <summary>Bounds the stack that a look-up needs. Real repositories define a few dozen at most.</summary>
    public const int MacroLimit = 1000;

    // A slot is an attribute that matters: first those asked for, then the macros that lead to them.
    private readonly Dictionary<string, int> slots = [];
    private readonly Assignment[][] macroBodies;
    private readonly Rule[] local;
    private readonly Rule[] outer;
    private readonly Dictionary<GitPath, Rule[]>? nested;

    /// <param name="names">The attributes to answer for.</param>
    /// <param name="files">From the weakest to the strongest, which is info/attributes.</param>
    public AttributeQuery(string[] names, List<AttributeFile> files)
    {
        var macros = new Dictionary<string, AttributeFile.Macro>();
        files.ForEach(file => file.Macros.ForEach(macro => macros[macro.Name] = macro));
        if (macros.Count > MacroLimit)
        {
            throw CheckoutException.Fatal(
                $"the attributes files define more than {MacroLimit} [attr] macros. Remove those that are not used.");
        }

        AssignSlots(names, macros);
        macroBodies = [.. slots.OrderBy(slot => slot.Value)
            .Select(slot => Select(macros.GetValueOrDefault(slot.Key)?.Settings ?? []))];
        local = Select(files[^1]);
        outer = [.. files[..^1].Where(file => file.Folder.IsRoot).Reverse().SelectMany(Select)];
        foreach (var file in files.Where(file => !file.Folder.IsRoot))
        {
            if (Select(file) is [_, ..] rules)
            {
                (nested ??= [])[file.Folder] = rules;
            }
        }
    }

    /// <summary>No path has any of the attributes.</summary>
    public bool IsEmpty => local.Length == 0 && outer.Length == 0 && nested is null;

    /// <summary>Fills <paramref name="values"/>, which starts out clear, in the order of the names.</summary>
    public void Get(GitPath path, Span<AttributeValue> values)
    {
        Span<bool> decided = stackalloc bool[macroBodies.Length];
        var name = path.Name;
        Apply(local, path.Span, name, values, decided);
        for (var folder = path.Parent; nested is not null && !folder.IsRoot; folder = folder.Parent)
        {
            Apply(nested.GetValueOrDefault(folder, []), path.Span[(folder.Length + 1)..], name, values, decided);
        }

        Apply(outer, path.Span, name, values, decided);
    }

    private void Apply(
        Rule[] rules,
        ReadOnlySpan<byte> relative,
        ReadOnlySpan<byte> name,
        Span<AttributeValue> values,
        Span<bool> decided)
    {
        int last = name.IsEmpty ? 0 : Glob.Lower(name[^1]);
        foreach (var rule in rules)
        {
            if ((rule.LastByte < 0 || rule.LastByte == last) && rule.Pattern.Matches(relative, name, isFolder: false))
            {
                Assign(rule.Assignments, values, decided);
            }
        }
    }

    private void Assign(Assignment[] assignments, Span<AttributeValue> values, Span<bool> decided)
    {
        foreach (var (slot, value) in assignments)
        {
            if (decided[slot])
            {
                continue;
            }

            decided[slot] = true;
            if (slot < values.Length)
            {
                values[slot] = value;
            }

            if (value.State == AttributeState.Set)
            {
                Assign(macroBodies[slot], values, decided);
            }
        }
    }

    private void AssignSlots(string[] names, Dictionary<string, AttributeFile.Macro> macros)
    {
        var users = macros.Values
            .SelectMany(macro => macro.Settings, (macro, setting) => new { Used = setting.Name, By = macro.Name })
            .ToLookup(use => use.Used, use => use.By);
        var wanted = new List<string>(names);
        for (int i = 0; i < wanted.Count; i++)
        {
            if (slots.TryAdd(wanted[i], slots.Count))
            {
                wanted.AddRange(users[wanted[i]]);
            }
        }
    }

    // Later lines and later words win, so both are kept in reverse and the first to name a slot decides it.
    private Rule[] Select(AttributeFile file) =>
    [
        .. Enumerable.Reverse(file.Rules)
            .Select(rule => new Rule(rule.Pattern, rule.Pattern.LastByte, Select(rule.Settings)))
            .Where(rule => rule.Assignments.Length > 0),
    ];

    private Assignment[] Select(List<AttributeFile.Setting> settings) =>
    [
        .. Enumerable.Reverse(settings)
            .Where(setting => slots.ContainsKey(setting.Name))
            .Select(setting => new Assignment(slots[setting.Name], setting.Value)),
    ];

    private sealed record Assignment(int Slot, AttributeValue Value);

    private sealed record Rule(PathPattern Pattern, int LastByte, Assignment[] Assignments);
}
