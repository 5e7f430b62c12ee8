using ParallelCheckout.Repository.Transport;

namespace ParallelCheckout.Submodules;

/// <summary>One line for submodules that advance side by side: how many are done, and what all have received.</summary>
internal sealed class SubmoduleProgress(Feedback feedback, int total)
{
    private long finished;
    private long received;

    /// <summary>The feedback of one submodule.</summary>
    public Feedback NewPart() => new Part(this, feedback);

    public void FinishPart()
    {
        Interlocked.Increment(ref finished);
        Show();
    }

    public void Finish() => feedback.ProgressDone();

    private void Show() => feedback.Progress(
        new ProgressState("Updating submodules", Volatile.Read(ref finished), total, Volatile.Read(ref received)));

    private sealed class Part(SubmoduleProgress whole, Feedback outer) : Feedback(outer)
    {
        private long counted;

        /// <summary>A note such as "HEAD is detached" would not say which submodule it means.</summary>
        public override void Note(string message)
        {
        }

        public override void Progress(ProgressState state)
        {
            if (state.Title == CloneProgress.Title)
            {
                Interlocked.Add(ref whole.received, state.Bytes - Interlocked.Exchange(ref counted, state.Bytes));
            }

            whole.Show();
        }

        public override void ProgressDone()
        {
        }
    }
}
