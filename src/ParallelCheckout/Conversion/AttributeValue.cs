namespace ParallelCheckout.Conversion;

internal enum AttributeState
{
    /// <summary>No rule names the attribute, or <c>!name</c> does.</summary>
    Unspecified,
    Set,

    /// <summary><c>-name</c>.</summary>
    Unset,

    /// <summary><c>name=text</c>.</summary>
    Text,
}

/// <summary>
/// What a path's rules say of one attribute. The text is null in every state but <see cref="AttributeState.Text"/>.
/// </summary>
internal readonly record struct AttributeValue(AttributeState State, string? Text = null);
