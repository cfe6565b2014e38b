// Replaces only the plain new and delete, which all the other forms must then reach. It also uses
// Trefoil's own headers, whose functions have C linkage.
#include <cfenv>
#include <new>
#include <trefoil.h>
#include <trefoil/dma.h>

static char pool[64];
static size_t used, releases;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc++'s is reserved
void *operator new(size_t bytes) { return pool + (used += bytes) - bytes; }
void operator delete(void *) noexcept { releases++; }

int main() {
  void *volatile single = operator new(4, std::nothrow);
  void *volatile array = operator new[](8, std::nothrow);
  operator delete(single, 4);
  operator delete[](array);

  static const uint32_t squares[] = {0, 1, 4, 9}, index[] = {3, 2, 1, 0, 3, 2, 1, 0};
  trefoil_table *table = trefoil_table_create(squares, 4, 4, 2);
  trefoil_u32x8 found = trefoil_gather8(table, trefoil_load8(index));
  bool c_works = found[4] == 9 && trefoil_dma_wait() && std::fegetround() == FE_TONEAREST;
  return !(single == pool && array == pool + 4 && releases == 2 && c_works);
}
