<script>
  import Counter from './Counter.svelte';
</script>

<Counter step={2} />
