using System.Buffers.Text;
using System.Text;
using ParallelCheckout.Objects;

namespace ParallelCheckout.Conversion.Filters;

/// <summary>
/// The framing of https://git-scm.com/docs/gitprotocol-common#_pkt_line_format, over a program's pipes. Lines are
/// Latin-1, one char a byte, so that any path survives.
/// </summary>
/// <param name="failure">Makes the error for a closed pipe or a bad frame, from its symptom.</param>
internal sealed class PacketLines(Stream input, Stream output, Func<string, Exception> failure)
{
    private const int HeaderLength = 4;
    private const int MaxPacketLength = 65520;
    private const string Stopped = "it stopped in the middle of its work";

    private readonly byte[] packet = new byte[MaxPacketLength];

    public void WriteList(IEnumerable<string> lines)
    {
        foreach (string line in lines)
        {
            WritePacket(Encoding.Latin1.GetBytes($"{line}\n"));
        }

        WritePacket(default);
    }

    public void WriteContent(Blob content)
    {
        using var chunks = new Chunks(content);
        while (chunks.MoveNext())
        {
            for (var rest = chunks.Current; !rest.IsEmpty;)
            {
                int length = Math.Min(rest.Length, MaxPacketLength - HeaderLength);
                WritePacket(rest[..length]);
                rest = rest[length..];
            }
        }

        WritePacket(default);
    }

    public List<string> ReadList()
    {
        var lines = new List<string>();
        while (ReadPacket() is >= 0 and int length)
        {
            lines.Add(
                Encoding.Latin1.GetString(packet, 0, length > 0 && packet[length - 1] == '\n' ? length - 1 : length));
        }

        return lines;
    }

    public void ReadContent(Stream destination)
    {
        while (ReadPacket() is >= 0 and int length)
        {
            destination.Write(packet, 0, length);
        }
    }

    /// <summary>No payload makes the flush packet that ends a list.</summary>
    private void WritePacket(ReadOnlySpan<byte> payload)
    {
        (payload.IsEmpty ? 0 : HeaderLength + payload.Length).TryFormat(packet, out _, "x4", provider: null);
        payload.CopyTo(packet.AsSpan(HeaderLength));
        try
        {
            input.Write(packet, 0, HeaderLength + payload.Length);
        }
        catch (IOException)
        {
            throw failure(Stopped);
        }
    }

    /// <summary>The payload's length, or -1 for a flush packet.</summary>
    private int ReadPacket()
    {
        if (!Utf8Parser.TryParse(Fill(HeaderLength), out int length, out int used, 'x')
            || used < HeaderLength
            || length is (> 0 and < HeaderLength) or > MaxPacketLength)
        {
            throw failure("it wrote something that is not part of git's filter protocol");
        }

        return length == 0 ? -1 : Fill(length - HeaderLength).Length;
    }

    private Span<byte> Fill(int length)
    {
        var bytes = packet.AsSpan(0, length);
        return output.ReadAtLeast(bytes, length, throwOnEndOfStream: false) == length
            ? bytes
            : throw failure(Stopped);
    }
}
