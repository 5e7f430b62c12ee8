namespace ParallelCheckout;

/// <summary>Passes everything on, for a class that changes a part of it.</summary>
internal abstract class ForwardingFeedback(Feedback outer) : Feedback
{
    public override bool ShowsProgress => outer.ShowsProgress;

    public override void Note(string message) => outer.Note(message);

    public override void Print(string message, bool always = false) => outer.Print(message, always);

    public override void Alert(string message) => outer.Alert(message);

    public override void Warn(string message) => outer.Warn(message);

    public override void Relay(ReadOnlySpan<byte> output) => outer.Relay(output);

    public override void HookEnded(HookResult hook) => outer.HookEnded(hook);

    public override void Progress(ProgressState state) => outer.Progress(state);

    public override void ProgressDone() => outer.ProgressDone();
}
