// The standard streams, the console behind them, and its Ctrl-C.
#include <stdlib.h>

#include "base/utf16.h"
#include "os/windows/win.h"

static DWORD modes_before[3];
static volatile LONG is_interrupted;

OsFd os_standard_fd(int number) {
    static const DWORD streams[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return (OsFd)GetStdHandle(streams[number]);
}

static HANDLE stream_handle(int number) { return win_handle(os_standard_fd(number)); }

static void restore_console(void) {
    for (int stream = 2; stream > 0; stream--)
        if (modes_before[stream])
            SetConsoleMode(stream_handle(stream), modes_before[stream]);
}

void win_start_console(void) {
    for (int stream = 1; stream < 3; stream++)
        if (GetConsoleMode(stream_handle(stream), &modes_before[stream]))
            SetConsoleMode(stream_handle(stream),
                           modes_before[stream] | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    atexit(restore_console);
}

// As UTF-16, so that the console's code page doesn't matter.
int win_write_console(HANDLE console, const void *bytes, size_t length) {
    enum { MOST_UNITS = 8192 };
    size_t left;
    const wchar_t *units = utf16_from_text(bytes, length, &left);
    for (DWORD count; left > 0; units += count, left -= count) {
        DWORD step = left <= MOST_UNITS ? (DWORD)left : MOST_UNITS;
        if (step < left && IS_HIGH_SURROGATE(units[step - 1]))
            step--;
        if (!WriteConsoleW(console, units, step, &count, NULL))
            return win_last_error();
    }
    return 0;
}

// A console too old for escape sequences counts as none.
int os_terminal_width(int stream) {
    DWORD mode;
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleMode(stream_handle(stream), &mode) ||
        (stream > 0 && !(mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING)))
        return 0;
    return GetConsoleScreenBufferInfo(stream_handle(stream), &screen)
               ? screen.srWindow.Right - screen.srWindow.Left + 1
               : 100;
}

// Runs in a thread of its own. When a window is closed, the process ends as soon as this returns.
static BOOL WINAPI note_interrupt(DWORD event) {
    InterlockedExchange(&is_interrupted, TRUE);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void os_catch_interrupts(void) { SetConsoleCtrlHandler(note_interrupt, TRUE); }

bool os_interrupted(void) { return is_interrupted; }

void os_release_interrupts(void) {
    if (is_interrupted) {
        restore_console();
        ExitProcess(STATUS_CONTROL_C_EXIT);
    }
    SetConsoleCtrlHandler(note_interrupt, FALSE);
}
