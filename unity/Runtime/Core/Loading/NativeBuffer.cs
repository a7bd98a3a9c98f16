using System;
using System.Runtime.InteropServices;

namespace Impel.Loading
{
    /// <summary>Cleared memory that never moves. Keep this alive while any pointer into it is in use.</summary>
    internal sealed unsafe class NativeBuffer : IDisposable
    {
        public readonly byte* Start;
        int _size;

        /// <exception cref="OutOfMemoryException">There is not so much.</exception>
        public NativeBuffer(ulong size)
        {
            // The last vector of a column may run past its end.
            size += Engine.Arena.CacheLine;
            Start = size <= int.MaxValue ? (byte*)Marshal.AllocHGlobal((int)size) : throw new OutOfMemoryException();
            GC.AddMemoryPressure(_size = (int)size);
            new Span<byte>(Start, _size).Clear();
        }

        ~NativeBuffer() => Dispose();

        public void Dispose()
        {
            if (_size == 0) return;
            Marshal.FreeHGlobal((IntPtr)Start);
            GC.RemoveMemoryPressure(_size);
            _size = 0;
            GC.SuppressFinalize(this);
        }
    }
}
