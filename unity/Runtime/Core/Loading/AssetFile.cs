using System;
using System.Text;
using Impel.Engine;
using static Impel.Engine.Routine;

namespace Impel.Loading
{
    /// <summary>The bytes of an asset that has been checked whole. ir/asset_layout.py has their layout.</summary>
    internal sealed unsafe class AssetFile
    {
        const string ExportAgain = "Export it again.";

        public readonly AssetHeader* Header;
        readonly NativeBuffer _copy;

        public delegate TRead Reader<TItem, TRead>(TItem* item) where TItem : unmanaged;

        public AssetFile(byte[] bytes)
        {
            if (bytes == null) throw new ArgumentNullException(nameof(bytes));
            if (bytes.AsSpan().StartsWith(Encoding.ASCII.GetBytes("version https://git-lfs")))
                throw new ImpelException("This is a Git LFS pointer, not the brain. Run git lfs pull.");
            _copy = new NativeBuffer((ulong)bytes.Length);
            bytes.CopyTo(new Span<byte>(_copy.Start, bytes.Length));
            AssetCheck found = Asset.CheckAsset(_copy.Start, bytes.Length);
            Header = found == AssetCheck.Sound ? Asset.AssetIn(_copy.Start) : throw Refusal(found);
        }

        public static ImpelException Damaged() => new ImpelException($"This brain is damaged. {ExportAgain}");

        /// <summary>
        /// Interned, so that comparing it with a constant in the game's code mostly compares two references.
        /// </summary>
        public static string Text(Span* text) => string.Intern(Encoding.UTF8.GetString(Items<byte>(text), text->Count));

        public static string[] Texts(Span* texts) => Each<Span, string>(texts, Text);

        public static T[] Copied<T>(Span* items) where T : unmanaged =>
            new ReadOnlySpan<T>(Items<T>(items), items->Count).ToArray();

        public static TRead[] Each<TItem, TRead>(Span* items, Reader<TItem, TRead> read) where TItem : unmanaged
        {
            var all = new TRead[items->Count];
            for (int index = 0; index < all.Length; index++) all[index] = read(Items<TItem>(items) + index);
            return all;
        }

        ImpelException Refusal(AssetCheck found)
        {
            using NativeBuffer copy = _copy;
            return found switch
            {
                AssetCheck.NotAnAsset => new ImpelException("This is not a brain that impel export wrote."),
                AssetCheck.TreatedAsText => new ImpelException(
                    $"This brain was damaged by treating it as text. Mark *.impel as binary. {ExportAgain}"),
                AssetCheck.TooOld => new ImpelException($"This brain was exported by an older Impel. {ExportAgain}"),
                AssetCheck.TooNew => new ImpelException(
                    $"This brain is of version {Asset.FileHeaderIn(copy.Start)->Version}, and this runtime reads "
                    + $"{Ir.AssetVersion}. Upgrade the Impel package."),
                _ => Damaged(),
            };
        }
    }
}
