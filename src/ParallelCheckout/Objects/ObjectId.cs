using System.Buffers;
using System.Buffers.Binary;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace ParallelCheckout.Objects;

/// <summary>The name of an object, SHA-1 or SHA-256. The default value names nothing.</summary>
internal readonly struct ObjectId : IEquatable<ObjectId>
{
    public const int MaxLength = 32;

    private readonly Digest digest;
    private readonly byte length;

    public ObjectId(ReadOnlySpan<byte> bytes)
    {
        bytes.CopyTo(digest);
        length = (byte)bytes.Length;
    }

    public bool IsNone => length == 0;

    [UnscopedRef]
    public ReadOnlySpan<byte> Bytes => ((ReadOnlySpan<byte>)digest)[..length];

    public static bool operator ==(in ObjectId left, in ObjectId right) => left.Bytes.SequenceEqual(right.Bytes);

    public static bool operator !=(in ObjectId left, in ObjectId right) => !(left == right);

    public static ObjectId Parse(ReadOnlySpan<char> hex) =>
        TryParse(hex, out var id) ? id : throw CheckoutException.Fatal($"'{hex}' is not an object id.");

    public static bool TryParse(ReadOnlySpan<char> hex, out ObjectId id)
    {
        Span<byte> bytes = stackalloc byte[MaxLength];
        bool valid = hex.Length is 40 or 64 && Convert.FromHexString(hex, bytes, out _, out _) == OperationStatus.Done;
        id = valid ? new ObjectId(bytes[..(hex.Length / 2)]) : default;
        return valid;
    }

    public bool Equals(ObjectId other) => this == other;

    public override bool Equals(object? obj) => obj is ObjectId other && this == other;

    public override int GetHashCode() => BinaryPrimitives.ReadInt32LittleEndian(digest);

    public override string ToString() => Convert.ToHexStringLower(Bytes);

    [InlineArray(MaxLength)]
    private struct Digest
    {
        private byte first;
    }
}
